// wasm-emscripten-finalize, and the passes that generate dynCalls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, contentsOf, instantiate, optimize, run, runTool, sectionKeys } from "./harness.mjs";

function finalize(input, ...flags) {
  const { stdout, stderr } = assertSuccess(runTool("wasm-emscripten-finalize", [...flags, "-o", "-"], { input }));
  assert.equal(stderr, "");
  return stdout;
}

const exportsOf = (bytes) => WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name);

const TABLE = `(module
  (import "env" "invoke_vdf" (func (param i32 f64 f32)))
  (table 6 funcref)
  (elem (i32.const 0) $subtract $shift $subtract $keep $vector)
  (elem (i32.const 5) $later)
  (func $subtract (param i32 i32) (result i32) (i32.sub (local.get 0) (local.get 1)))
  (func $shift (param i64) (result i64) (i64.shl (local.get 0) (i64.const 1)))
  (func $keep (param externref))
  (func $vector (param v128))
  (func $later (param f64)))`;

test("dynCalls cover the first segment and the invokes, but no reference", () => {
  const output = finalize(TABLE, "--bigint");
  assert.deepEqual(exportsOf(output), ["dynCall_iii", "dynCall_jj", "dynCall_vV", "dynCall_vdf"]);
  const exports = instantiate(output, { env: { invoke_vdf() {} } });
  assert.deepEqual([exports.dynCall_iii(2, 9, 4), exports.dynCall_jj(1, 21n)], [5, 42n]);
  assert.throws(() => exports.dynCall_iii(1, 0, 0), WebAssembly.RuntimeError);
  assert.deepEqual(optimize(TABLE, "--generate-dyncalls", "--generate-dyncalls"), output);
  assert.deepEqual(exportsOf(optimize(TABLE, "--generate-i64-dyncalls")), ["dynCall_jj"]);
  for (const flag of ["--no-dyncalls", "--standalone-wasm"]) assert.deepEqual(exportsOf(finalize(TABLE, flag)), []);
});

test("without BigInt the new dynCalls are legalized too", () => {
  let high;
  const exports = instantiate(finalize(TABLE, "--dyncalls-i64"), { env: { invoke_vdf() {}, setTempRet0: (bits) => (high = bits) } });
  assert.deepEqual(Object.keys(exports), ["dynCall_jj"]);
  assert.deepEqual([exports.dynCall_jj(1, 0x80000001, 2), high], [2, 5]);
});

test("a name that is taken stays as it is", () => {
  const text = `(table 2 funcref) (elem (i32.const 0) 0 1) (func $dynCall_v) (func (export "dynCall_vi") (param i32))`;
  assert.deepEqual(exportsOf(finalize(text)), ["dynCall_vi"]);
});

test("the index has the table's type, and a missing table is imported", () => {
  const wide = "(table i64 1 funcref) (elem (i64.const 0) 0) (func (result i32) (i32.const 3))";
  assert.equal(instantiate(finalize(wide, "-bi")).dynCall_i(0n), 3);
  const output = finalize(`(import "env" "invoke_v" (func (param i32))) (import "env" "invoke_odd" (func))`);
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(output)).at(-1).name, "__indirect_function_table");
  assert.deepEqual(exportsOf(output), ["dynCall_v"]);
});

test("several results, or a first table of other things, are errors", () => {
  const generate = (input) => run(["--generate-dyncalls", "-o", "-"], { input });
  assertError(generate("(table 1 funcref) (elem (i32.const 0) 0) (func (result i32 i32) unreachable)"), /several results/);
  assertError(generate(`(import "env" "invoke_v" (func (param i32))) (table 1 externref)`), /first table to hold functions/);
});

const stack = (name, more = "") => `(global (mut i32) (i32.const 0)) (global $${name} (mut i32) (i32.const 100))
  (func (export "set") (param i32) (global.set 0 (i32.const 999)) (global.set 1 (local.get 0))) ${more}`;

test("an overflow of the stack calls the handler, or traps in a standalone module", () => {
  const getter = `(func (export "emscripten_stack_get_current") (result i32) (global.get 1))`;
  for (const text of [stack("__stack_pointer"), stack("stripped", getter)]) {
    const seen = [];
    const exports = instantiate(finalize(text, "--check-stack-overflow"), { env: { __handle_stack_overflow: (value) => seen.push(value) } });
    exports.__set_stack_limits(100, 50);
    [60, 40].forEach((value) => exports.set(value));
    assert.deepEqual(seen, [40]);
  }
  const alone = instantiate(finalize(stack("__stack_pointer"), "--check-stack-overflow", "--standalone-wasm"));
  assert.throws(() => alone.set(40), WebAssembly.RuntimeError);
});

test("the stack pointer is not guessed", () => {
  assert.deepEqual(finalize(stack("other"), "--check-stack-overflow", "--side-module"), optimize(stack("other")));
});

test("DWARF stays only with --dwarf, and names with -g", () => {
  const input = readFileSync(join(import.meta.dirname, "../debuginfo/trap-dwarf4.wasm"));
  const kept = (...flags) => [".debug_line", "name"].filter((key) => sectionKeys(finalize(input, ...flags)).includes(key));
  assert.deepEqual([kept(), kept("-g"), kept("-g", "--dwarf")], [[], ["name"], [".debug_line", "name"]]);
  const checked = finalize(input, "-g", "--dwarf", "--check-stack-overflow");
  assert.notDeepEqual(contentsOf(checked, ".debug_line") ?? assert.fail(), contentsOf(input, ".debug_line"));
});
