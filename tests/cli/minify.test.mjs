// The minifying passes, read as Emscripten reads them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, emptyFolder, repeat, run } from "./harness.mjs";

const INPUT = `(module
  (import "env" "log" (func)) (import "wasi_unstable" "log" (func)) (import "env" "memory" (memory 1))
  (import "other" "größe" (global i32))
  (export "memory" (memory 0)) (func (export "main")))`;

function minify(input, pass) {
  const path = join(emptyFolder(), "out.wasm");
  const printed = assertSuccess(run([pass, "-o", path], { input })).stdout.toString();
  const module = new WebAssembly.Module(readFileSync(path));
  return {
    lines: printed.split("\n").slice(0, -1),
    imports: WebAssembly.Module.imports(module).map((entry) => `${entry.module}.${entry.name}`),
    exports: WebAssembly.Module.exports(module).map((entry) => entry.name),
  };
}

test("each form renames its share, and equal names stay equal", () => {
  assert.deepEqual(minify(INPUT, "--minify-imports"), {
    lines: ["log => a", "memory => b"],
    imports: ["env.a", "wasi_unstable.a", "env.b", "other.größe"],
    exports: ["memory", "main"],
  });
  assert.deepEqual(minify(INPUT, "--minify-imports-and-exports").exports, ["b", "c"]);
  assert.deepEqual(minify(INPUT, "--minify-imports-and-exports-and-modules"), {
    lines: ["log => a", "memory => b", "größe => c", "main => d"],
    imports: ["a.a", "a.a", "a.b", "a.c"],
    exports: ["b", "d"],
  });
});

test("the new names are the shortest that JavaScript can declare", () => {
  const input = `(module (func) ${repeat(4000, (i) => `(export "name${i}" (func 0))`)})`;
  const { exports } = minify(input, "--minify-imports-and-exports");
  new Function(`"use strict"; let ${exports};`);
  assert.equal(exports.filter((name) => name.length <= 2).length, 54 + 54 * 64 - ["do", "if", "in"].length);
});

test("names that the lines cannot tell apart, or hold, are refused", () => {
  const refusal = (input) => run(["--minify-imports-and-exports-and-modules", "-o", join(emptyFolder(), "out")], { input });
  assertError(refusal(`(import "x" "f" (func)) (import "y" "f" (func))`), /'f': it is imported from two modules/);
  assertError(refusal(`(func (export "fine")) (func (export "a\\0ab"))`), /'a\\0ab': a line .* cannot hold it/);
  assertError(refusal(`(func (export "a => b"))`), /cannot hold it/);
});
