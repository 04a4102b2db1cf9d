// A folder in which to run wasm-merge and wasm-split.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { assertSuccess, emptyFolder, run } from "./harness.mjs";

export function folderWith(files) {
  const cwd = emptyFolder();
  const write = (name, contents) => fs.writeFileSync(join(cwd, name), contents);
  const read = (name) => fs.readFileSync(join(cwd, name));
  const attempt = (tool, args) => run([`--tool=${tool}`, ...args], { cwd });
  for (const [name, contents] of Object.entries(files)) write(name, contents);
  return {
    write,
    read,
    text: (name) => assertSuccess(attempt("wasm-dis", [name])).stdout.toString(),
    snapshot: () => fs.readdirSync(cwd).map((name) => [name, read(name)]),
    tryMerge: (...args) => attempt("wasm-merge", args),
    trySplit: (...args) => attempt("wasm-split", args),
    merge: (...args) => assertSuccess(attempt("wasm-merge", args)),
    split: (...args) => assertSuccess(attempt("wasm-split", args)),
  };
}

// Imports for every placeholder of a primary module. Each calls `onCall(module, slot, operands)`.
export function placeholders(primary, onCall) {
  const imports = {};
  for (const { module, name } of WebAssembly.Module.imports(primary)) {
    if (module.startsWith("placeholder.")) {
      (imports[module] ??= {})[name] = (...operands) => onCall(module.split(".")[1], Number(name), operands);
    }
  }
  return imports;
}

// The run fails with one message, and leaves the folder as it was.
export function assertRefused(folder, attempt, pattern) {
  const before = folder.snapshot();
  const result = attempt();
  assert.match(result.stderr, pattern);
  assert.equal(result.status, 1);
  assert.deepEqual(folder.snapshot(), before);
}
