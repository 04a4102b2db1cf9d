// Builds programs with real toolchains, with the program standing in for wasm-opt, and runs them.
//
//   node tests/toolchains/run.mjs --tools FOLDER [--program PATH] [--max-mb N] [CASE...]
//
// It installs what the chosen cases need into FOLDER, with micromamba and npm, and leaves each
// case's files in FOLDER/work. `--binaryen` runs the cases with wasm-opt itself, to tell a fault of
// ours from one of the toolchain. `--max-mb` limits the modules that the second engine is given.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CASES } from "./cases.mjs";
import { Tools } from "./tools.mjs";
import { Workshop } from "./workshop.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tools: { type: "string" },
    program: { type: "string", default: join(import.meta.dirname, "../../build/wasm-opt-c") },
    binaryen: { type: "boolean", default: false },
    "max-mb": { type: "string", default: "Infinity" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(CASES);
if (options.tools === undefined || !names.every((name) => Object.hasOwn(CASES, name))) {
  console.error(`usage: run.mjs --tools FOLDER [CASE...]\ncases: ${Object.keys(CASES).join(" ")}`);
  process.exit(1);
}

const tools = new Tools(resolve(options.tools));
const program = options.binaryen ? undefined : resolve(options.program);
let failures = 0;
for (const name of names) {
  try {
    const shop = new Workshop(tools, join(tools.folder, "work", name), program);
    const note = CASES[name](shop, { maxMegabytes: Number(options["max-mb"]) });
    console.log(`passed ${name}${note ? `: ${note}` : ""}`);
  } catch (error) {
    failures++;
    console.log(`FAILED ${name}: ${error.message}\n`);
  }
}
console.log(`${names.length - failures} passed, ${failures} failed`);
process.exitCode = failures > 0 ? 1 : 0;
