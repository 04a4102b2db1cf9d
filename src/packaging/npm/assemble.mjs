#!/usr/bin/env node
// Lays out the files of one npm package, all but its program and licences.
//
//   node assemble.mjs FOLDER PLATFORM
//
// PLATFORM is node's name for one, such as linux-x64, or `wasi` for the main package.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} path */
const readSource = (path) => readFileSync(join(import.meta.dirname, "../../..", path), "utf8");

/** @param {string} path @param {RegExp} pattern */
const findAll = (path, pattern) => Array.from(readSource(path).matchAll(pattern), (match) => match[1]);

const [VERSION] = findAll("CMakeLists.txt", /^project\(wasm-opt-c VERSION (\S+)/gm);
const TOOLS = findAll("src/driver/tools.def", /^TOOL\((\w+)\)/gm).map((name) => `wasm-${name.replaceAll("_", "-")}`);
const NATIVE_PLATFORMS = findAll("src/packaging/programs.sh", /node_platform=(\w+-\w+)/g);

// Other packages run these by their paths. They are no commands, so as not to hide the real ones.
const LACKING_TOOLS = ["wasm2js", "wasm-reduce", "wasm-shell"];

/** @param {string} folder @param {string} name @param {object} fields */
function writeManifest(folder, name, fields) {
  const manifest = { name, version: VERSION, license: "Apache-2.0", ...fields };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** @param {string} folder @param {string} name @param {string} action @param {string} [tool] */
function writeScript(folder, name, action, tool) {
  const lines = ["#!/usr/bin/env node", `import { ${action} } from "../command.mjs";`, `${action}(${tool ? `"${tool}"` : ""});`, ""];
  writeFileSync(join(folder, "bin", name), lines.join("\n"), { mode: 0o755 });
}

/** @param {string} folder */
function assembleMain(folder) {
  cpSync(join(import.meta.dirname, "package"), folder, { recursive: true });
  mkdirSync(join(folder, "bin"));
  writeScript(folder, "wasm-opt-c", "runCommand");
  for (const tool of TOOLS) writeScript(folder, tool, "runCommand", tool === "wasm-opt" ? undefined : tool);
  for (const tool of LACKING_TOOLS) writeScript(folder, tool, "refuseCommand", tool);
  writeManifest(folder, "wasm-opt-c", {
    description: "A WebAssembly optimizer that takes the place of Binaryen's wasm-opt",
    keywords: ["webassembly", "wasm", "optimizer", "wasm-opt", "binaryen"],
    type: "module",
    main: "index.mjs",
    types: "types.d.mts",
    exports: {
      ".": { types: "./types.d.mts", default: "./index.mjs" },
      "./bin/*": "./bin/*",
      "./package.json": "./package.json",
    },
    bin: Object.fromEntries(["wasm-opt-c", ...TOOLS].map((name) => [name, `bin/${name}`])),
    engines: { node: "^20.19.0 || >=22.12.0" }, // These can `require` an ES module.
    optionalDependencies: Object.fromEntries(NATIVE_PLATFORMS.map((platform) => [`wasm-opt-c-${platform}`, VERSION])),
  });
}

/** @param {string} folder @param {string} platform */
function assembleNative(folder, platform) {
  const [os, cpu] = platform.split("-");
  writeManifest(folder, `wasm-opt-c-${platform}`, {
    description: `The native program of wasm-opt-c for ${platform}`,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true, // Yarn cannot run a program from within a zip file.
  });
}

const [folder, platform] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
if (platform === "wasi") assembleMain(folder);
else assembleNative(folder, platform);
