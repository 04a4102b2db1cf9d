// Published packages that depend on `binaryen`, with ours standing in. $NPM_PROJECT has them all.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { optimize, sample } from "../cli/harness.mjs";

const project = process.env.NPM_PROJECT;
const read = (name) => fs.readFileSync(join(project, name));
const write = (name, contents) => fs.writeFileSync(join(project, name), contents);
const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });

const ADLER_32_OF_WIKIPEDIA = `${0x11e60398}\n`;

test("Binaryen itself is not installed", () => {
  const manifests = fs.globSync("node_modules/**/binaryen/package.json", { cwd: project });
  assert.deepEqual(manifests.map((path) => JSON.parse(read(path)).name), ["wasm-opt-c"]);
});

test("jco opt makes a component smaller, and it runs", () => {
  const jco = (...args) => node("node_modules/.bin/jco", ...args);
  write("core.wasm", sample());
  write("sum.wit", "package test:sum; world sum { export checksum: func(start: u32, length: u32) -> u32; }");
  jco("embed", "core.wasm", "--wit", "sum.wit", "-o", "embedded.wasm");
  jco("new", "embedded.wasm", "-o", "before.wasm");
  jco("opt", "before.wasm", "-o", "after.wasm");
  assert.ok(read("after.wasm").length < read("before.wasm").length);
  jco("transpile", "after.wasm", "-o", "sum");
  write("sum/package.json", '{"type": "module"}');
  assert.equal(node("-e", 'import("./sum/after.js").then((sum) => console.log(sum.checksum(0, 9)))'), ADLER_32_OF_WIKIPEDIA);
});

// The loader is named by its file, since the `main` of its manifest does not exist.
test("webpack with binaryen-loader bundles an optimized module, and it runs", () => {
  write("checksum.wasm", sample());
  write("entry.js", 'import("./checksum.wasm").then(({ checksum }) => console.log(checksum(0, 9)));');
  node("-e", `
    const configuration = {
      mode: "production",
      target: "node",
      entry: "./entry.js",
      output: { webassemblyModuleFilename: "module.wasm" },
      experiments: { asyncWebAssembly: true },
      module: { rules: [{ test: /[.]wasm$/, type: "webassembly/async", loader: "binaryen-loader/dist/index.js" }] },
    };
    require("webpack")(configuration, (error, result) => {
      if (error || result.hasErrors()) throw error ?? new Error(result.toString());
    });`);
  assert.deepEqual(read("dist/module.wasm"), optimize(sample(), "-Os"));
  assert.equal(node("dist/main.js"), ADLER_32_OF_WIKIPEDIA);
});
