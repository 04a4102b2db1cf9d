// `--snip` and `--host-table-calls`: what goes, what must stay, and what the user is told.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, emptyFolder, instantiate, optimize, run } from "./harness.mjs";

const CHECKED = ["--check", "--fuzz-exec"];
const traps = (action) => assert.throws(action, WebAssembly.RuntimeError);
const importsOf = (bytes) => WebAssembly.Module.imports(new WebAssembly.Module(bytes)).map(({ name }) => name);
const host = { env: new Proxy({}, { get: () => () => 7 }) };

const PANICS = `(module
  (import "env" "format" (func $format))
  (func $panic (result i32) (call $format) (i32.const -1))
  (func $half (export "half") (param i32) (result i32)
    (if (i32.and (local.get 0) (i32.const 1)) (then (return (call $panic))))
    (i32.shr_u (local.get 0) (i32.const 1))))`;

test("a snipped function traps, and takes what only it needed, wherever the flag stands", () => {
  for (const args of [["--snip=panic"], ["--snip=pan*", "-Oz"], ["-Oz", "--snip=panic", "--converge"]]) {
    const output = optimize(PANICS, ...args, ...CHECKED);
    assert.deepEqual(importsOf(output), []);
    assert.equal(instantiate(output).half(6), 3);
    traps(() => instantiate(output).half(7));
  }
});

test("a snipped import or export keeps its slot and its name, and its operands still run", () => {
  const output = optimize(`(module
    (import "env" "abort" (func $a (param i32))) (import "env" "stay" (func $stay (result i32)))
    (global (export "count") (mut i32) (i32.const 0))
    (table (export "table") funcref (elem $a $stay))
    (func (export "gone"))
    (func (export "f") (call $a (block (result i32) (global.set 0 (call $stay)) (i32.const 0)))))`,
  "--snip=abort,gone", "-O2");
  assert.deepEqual(importsOf(output), ["stay"]);
  const { table, gone, f, count } = instantiate(output, host);
  for (const action of [table.get(0), gone, f]) traps(action);
  assert.equal(count.value, 7);
});

test("one path matches each of Rust's spellings, and no near miss", () => {
  const isSnipped = (name, pattern) =>
    importsOf(optimize(PANICS.replaceAll("$panic", () => `$"${name}"`), `--snip=${pattern}`)).length === 0;
  for (const name of [
    "_ZN4core9panicking5panic17h0123456789abcdefE",
    "_ZN4core9panicking5panic17h0123456789abcdefE.llvm.123",
    "core::panicking::panic::h0123456789abcdef",
    "_RNvNtCs3O6bguQwcd4_4core9panicking5panic",
    "_RINvNtCs3O6bguQwcd4_4core9panicking5panicyyEB4_",
    "core[9fdf64a6790eadef]::panicking::panic",
  ]) {
    assert.ok(isSnipped(name, "core::panicking::panic") && isSnipped(name, name), name);
    assert.ok(!isSnipped(name, "core::panicking"), name);
  }
  assert.ok(isSnipped("_ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE", "<&T as core::fmt::Debug>::fmt"));
  for (const name of [
    "_ZN4core9panicking5panicE",
    "_ZN4core9panicking99999999999999999999999panic",
    "_RNvNtCs3O6bguQwcd4_4core9panicking6panic",
    "_RNvNtCs3O6bguQwcd4_6mycore9panicking5panic",
    "_RN",
    "core::panicking::panic::handler",
  ])
    assert.ok(!isSnipped(name, "core::panicking::panic"), name);
});

test("a pattern that matches nothing gets a warning, which tells a module without names", () => {
  const warnings = (input, ...args) => assertSuccess(run([...args, "-o", "-"], { input })).stderr;
  assert.equal(warnings(PANICS, "--snip=panic,unwind*"), "warning: --snip: no function matches: unwind*\n");
  assert.match(warnings(optimize(PANICS), "--snip=panic"), /the functions have no names.*: panic\n$/);
  assert.equal(warnings(optimize(PANICS), "--snip=format"), "");
  assert.equal(warnings(PANICS, "--snip=unwind", "-q"), "");
  for (const flag of ["--snip", "--snip="]) assertError(run([flag], { input: PANICS }), /needs a list/);
});

// Each function in the table holds on to an import, by which the test can tell that it stayed.
const tableModule = (table, more = "") => `(module
  (import "env" "by_module" (func $m (result i32)))
  (import "env" "by_host" (func $h (result i32)))
  (import "env" "by_host_in_turn" (func $t (result i32)))
  (import "env" "by_none" (func $n (result i32)))
  ${table}
  (elem (i32.const 0) $called $callback $in_turn $unused)
  (func $called (result i32) (call $m))
  (func $callback (param i32) (result i32) (drop (call $h)) (call_indirect (param f32) (result i32) (f32.const 0) (local.get 0)))
  (func $in_turn (param f32) (result i32) (call $t))
  (func $unused (param i64) (result f64) (f64.convert_i32_s (call $n)))
  (func (export "call") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))
  ${more})`;

const EXPORTED = `(table (export "table") 4 funcref)`;
const ALL = ["by_module", "by_host", "by_host_in_turn", "by_none"];
const kept = (text, ...args) => importsOf(optimize(text, "-O2", ...CHECKED, ...args)).filter((name) => ALL.includes(name));

test("a table's functions stay if the module or the host may call their type", () => {
  const text = tableModule(EXPORTED);
  assert.deepEqual(kept(text), ALL);
  assert.deepEqual(kept(text, "--host-table-calls=none"), ["by_module"]);
  for (const list of ["ii", "ip", "v, pp"]) assert.deepEqual(kept(text, `--host-table-calls=${list}`), ALL.slice(0, 3));
  assert.deepEqual(kept(text, "--host-table-calls=dj,vi,iii"), ["by_module", "by_none"]);

  const file = join(emptyFolder(), "signatures");
  writeFileSync(file, "\uFEFFvi\r\nii\r\n");
  const { table, call } = instantiate(optimize(text, "-Oz", `--host-table-calls=@${file}`), host);
  assert.deepEqual([call(0), table.get(1)(2)], [7, 7]);
  traps(() => call(3));
});

test("pruned slots of an imported table are still overwritten, and the host may still fill others", () => {
  const output = optimize(tableModule(`(import "js" "table" (table 4 funcref))`), "-Oz", "--host-table-calls=none", ...CHECKED);
  const { one } = instantiate(optimize(`(module (func (export "one") (result i32) (i32.const 1)))`));
  const table = new WebAssembly.Table({ element: "anyfunc", initial: 5 }, one);
  const { call } = instantiate(output, { ...host, js: { table } });
  assert.deepEqual(importsOf(output), ["by_module", "table"]);
  assert.deepEqual([call(0), call(4)], [7, 1]);
  traps(() => call(3));
});

test("Emscripten's invoke imports count as calls of the table", () => {
  const text = tableModule(`(import "env" "invoke_dj" (func $invoke (param i32 i64) (result f64))) ${EXPORTED}`,
    `(export "invoke" (func $invoke))`);
  assert.deepEqual(kept(text, "--host-table-calls=none"), ["by_module", "by_none"]);
});

test("the promise does not cover a function that the module can take out of a table", () => {
  const reader = (table) => `(func (export "get") (param i32) (result funcref) (table.get ${table} (local.get 0)))`;
  const imported = `(import "js" "table" (table 4 funcref))`;
  assert.deepEqual(kept(tableModule(EXPORTED, reader(0)), "--host-table-calls=none"), ALL);
  assert.deepEqual(kept(tableModule(imported + imported, reader(1)), "--host-table-calls=none"), ALL);
  const objects = `(table (export "objects") 1 externref) ${reader(1).replace("funcref", "externref")}`;
  assert.deepEqual(kept(tableModule(EXPORTED, objects), "--host-table-calls=none"), ["by_module"]);
});

test("a list that is not of signatures is an error, even with no pass to read it", () => {
  const attempt = (list) => run([`--host-table-calls=${list}`, "-q"], { input: tableModule(EXPORTED) });
  for (const list of ["iv", "i32", "none,vi"]) assertError(attempt(list), /is no signature/);
  assertError(attempt(","), /needs signatures, or the word none/);
  assertError(attempt(""), /needs a value/);
});
