// What the module passes remove, merge and move, and what a host would miss if they did.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CODE, DATA, ELEMENT, FUNCTION, IMPORT, NAMES, TYPE, contentsOf, countOf, instantiate,
  moduleOf, namesOf, optimize, repeat, section, sectionKeys, sized,
} from "./harness.mjs";

const REMOVE = "--remove-unused-module-elements";
const MERGE = "--duplicate-function-elimination";
const functionsOf = (module) => namesOf(module, NAMES.functions);

test("every kind of unused entity goes", () => {
  const text = `(rec (type $a (struct (field (ref null $b)))) (type $b (array i8)))
    (import "env" "f" (func)) (import "env" "m" (memory 1)) (import "env" "g" (global i32))
    (memory $own 1) (data (memory $own) (i32.const 0) "x") (data "passive")
    (table $table 1 funcref) (elem (table $table) (i32.const 0) func $ping) (elem declare func $pong)
    (tag (param i64)) (global (ref null $a) (ref.null $a))
    (func $ping (call $pong)) (func $pong (call $ping)) (func $nothing) (start $nothing)`;
  assert.deepEqual(sectionKeys(optimize(text, REMOVE)), []);
});

test("a recursion group stays whole, and equal types become one", () => {
  const text = `(rec (type $used (struct)) (type $mate (array i8))) (type $dead (array i16))
    (type $first (func (param i32))) (type $again (func (param i32)))
    (global (export "g") (ref null $used) (ref.null $used)) (func (export "f") (type $again))`;
  assert.deepEqual(namesOf(optimize(text, REMOVE, "-g"), NAMES.types), ["used", "mate", "first"]);
});

test("a segment that may trap stays, unless traps never happen", () => {
  for (const [text, id] of [
    ['(memory 1) (data (i32.const 65535) "ab")', DATA],
    ['(memory 1) (data (i32.const 65537) "")', DATA],
    ['(memory 1) (data (i32.const -1) "ab")', DATA],
    ['(memory i64 1) (data (i64.const -1) "ab")', DATA],
    ['(memory 1) (data (i32.add (i32.const 1) (i32.const 65535)) "a")', DATA],
    ['(import "env" "base" (global i32)) (memory 1) (data (global.get 0) "a")', DATA],
    ["(table 1 funcref) (elem (i32.const 1) $f) (func $f)", ELEMENT],
  ]) {
    assert.equal(countOf(optimize(text, REMOVE), id), 1, text);
    assert.throws(() => instantiate(optimize(text, REMOVE), { env: { base: 1 << 20 } }), WebAssembly.RuntimeError);
    assert.deepEqual(sectionKeys(optimize(text, REMOVE, "--traps-never-happen")), [], text);
  }
  assert.deepEqual(sectionKeys(optimize('(memory 1) (data (i32.const 65534) "ab")', REMOVE)), []);
});

test("writes to what the host holds stay", () => {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const text = `(import "env" "memory" (memory 1)) (data (i32.const 3) "\\07")
    (table (export "table") 1 funcref) (elem (i32.const 0) $f) (func $f (result i32) (i32.const 8))`;
  const { table } = instantiate(optimize(text, REMOVE, "--traps-never-happen"), { env: { memory } });
  assert.deepEqual([new Uint8Array(memory.buffer)[3], table.get(0)()], [7, 8]);
});

test("a function that no indirect call can reach loses its body, unless code reads the table", () => {
  const text = (extra) => `(type $base (sub (func (result i32)))) (type $derived (sub $base (func (result i32))))
    (table funcref (elem $called $uncalled))
    (func $called (type $derived) (i32.const 5))
    (func $uncalled (result i64) (call $helper)) (func $helper (result i64) (i64.const 6))
    (func $run (export "run") (param i32) (result i32) (call_indirect (type $base) (local.get 0))) ${extra}`;
  const output = optimize(text(""), REMOVE, "-g");
  assert.deepEqual(functionsOf(output), ["called", "uncalled", "run"]);
  assert.equal(instantiate(output).run(0), 5);
  assert.throws(() => instantiate(output).run(1), /signature mismatch/);
  const leak = '(func (export "get") (result funcref) (table.get (i32.const 1)))';
  assert.equal(instantiate(optimize(text(leak), REMOVE)).get()(), 6n);
});

const chain = (name, length, last) =>
  repeat(length, (i) => `(func $${name}${i} (result i32) ${i + 1 < length ? `(call $${name}${i + 1})` : last})`);
const sumOf = (...names) => `(func $sum (export "sum") (result i32) (i32.const 0)
  ${names.map((name) => `(call $${name}) (i32.add)`).join(" ")})`;

test("long equal call chains merge in one run, and a different end keeps them apart", () => {
  const LENGTH = 30_000;
  const chains = [["a", 1], ["b", 1], ["c", 2]].map(([name, end]) => chain(name, LENGTH, `(i32.const ${end})`));
  const output = optimize([...chains, sumOf("a0", "b0", "c0")].join("\n"), MERGE, REMOVE);
  assert.equal(countOf(output, FUNCTION), 2 * LENGTH + 1);
  assert.ok(WebAssembly.validate(output));
});

test("recursive functions merge; functions of different types do not", () => {
  const recursive = (name) => `(func $${name} (param i32) (if (local.get 0) (then (call $${name} (i32.const 0)))))`;
  const text = `${recursive("a")} ${recursive("b")} (func $narrow (param i32)) (func $wide (param i64))`;
  assert.deepEqual(functionsOf(optimize(text, MERGE, "-g")), ["a", "narrow", "wide"]);
});

test("a function that is never inlined keeps its own frame", () => {
  const text = "(func $a) (func $b) (func $pinned)";
  assert.deepEqual(functionsOf(optimize(text, "--no-inline=pinned", MERGE, "-g")), ["a", "pinned"]);
});

test("an index is compared by value, however it is padded", () => {
  const bodies = [[0x10, 2], [0x10, 0x82, 0x80, 0x80, 0x80, 0], []].map((body) => sized([0, ...body, 0x0b]));
  const input = moduleOf(section(TYPE, [1, 0x60, 0, 0]), section(FUNCTION, [3, 0, 0, 0]), section(CODE, [3], ...bodies));
  assert.equal(countOf(optimize(input, MERGE), FUNCTION), 2);
});

const twin = (name) => `(func $${name} (param i32) (result i32) (local.get 0)
  ${repeat(20, (i) => `(i32.mul (i32.const ${i + 3})) (i32.xor (local.get 0))`)})`;

test("functions that the host can compare stay distinct, and share one body", () => {
  const text = `${["hidden", "a", "b", "c", "d", "e"].map(twin).join(" ")}
    (export "a" (func $a)) (export "b" (func $b)) (table (export "table") funcref (elem $c)) (elem declare func $d $e)
    (func (export "d") (result funcref) (ref.func $d)) (func (export "e") (result funcref) (ref.func $e))`;
  const output = optimize(text, MERGE);
  const { a, b, table, d, e } = instantiate(output);
  const seen = [a, b, table.get(0), d(), e()];
  assert.equal(new Set(seen).size, 5);
  assert.deepEqual(new Set(seen.map((twin) => twin(7))), new Set([instantiate(optimize(text)).a(7)]));
  assert.ok(contentsOf(output, CODE).length < contentsOf(optimize(text), CODE).length / 3);
  assert.deepEqual(functionsOf(optimize(text, MERGE, "--closed-world", "-g")), ["a", "b", "c"]);
});

test("functions in a table that is only called through merge, and keep their slots", () => {
  const text = `${twin("a")} ${twin("b")} (table funcref (elem $a $b))
    (func $run (export "run") (param i32) (result i32) (call_indirect (param i32) (result i32) (i32.const 7) (local.get 0)))`;
  const output = optimize(text, MERGE, "-g");
  assert.deepEqual(functionsOf(output), ["a", "run"]);
  assert.equal(instantiate(output).run(1), instantiate(optimize(text)).run(1));
});

test("forwarding keeps a loop of tail calls in constant space", () => {
  const countDown = (name) => `(func $${name} (export "${name}") (param i32) (result i32)
    (if (i32.eqz (local.get 0)) (then (return (i32.const 9))))
    (return_call $bounce (i32.sub (local.get 0) (i32.const 1))))`;
  const text = `${countDown("a")} ${countDown("b")} (func $bounce (param i32) (result i32) (return_call $b (local.get 0)))`;
  assert.equal(instantiate(optimize(text, MERGE)).b(10_000_000), 9);
});

test("imports merge only with the same name and type, and if the host cannot compare them", () => {
  const text = `(import "env" "f" (func $first)) (import "env" "f" (func $again)) (import "env" "f" (func $shown))
    (import "env" "f" (func $typed (param i32))) (import "env" "g" (func $named)) (import "other" "f" (func $far))
    (export "shown" (func $shown)) (func $run (export "run") (call $again))`;
  const output = optimize(text, "--duplicate-import-elimination", "-g");
  assert.deepEqual(functionsOf(output), ["first", "shown", "typed", "named", "far", "run"]);
  assert.equal(countOf(output, IMPORT), 5);
});

const sequence = (prefix, from, to) => Array.from({ length: to - from }, (_, i) => `${prefix}${from + i}`);

test("the most called functions move below index 128, and the rest keep their order", () => {
  const text = `(import "env" "f" (func $import))
    ${repeat(200, (i) => `(func $f${i} (result i32) (i32.const ${i}))`)} ${sumOf("f150", "f199", "f199", "f199")}`;
  const output = optimize(text, "--reorder-functions", "-g");
  const short = ["import", ...sequence("f", 0, 124), "f150", "f199", "sum"];
  assert.deepEqual(functionsOf(output), [...short, ...sequence("f", 124, 150), ...sequence("f", 151, 199)]);
  assert.equal(instantiate(output, { env: { f() {} } }).sum(), 150 + 3 * 199);
});

test("a global that moves takes along what its initializer reads", () => {
  const text = `${repeat(200, (i) => `(global $g${i} i32 (i32.const ${i}))`)} (global $hot i32 (global.get $g170))
    (func (export "run") (result i32) ${repeat(9, () => "(drop (global.get $hot))")} (global.get $hot))`;
  const output = optimize(text, "--reorder-globals", "-g");
  assert.deepEqual(namesOf(output, NAMES.globals).slice(126, 128), ["g170", "hot"]);
  assert.equal(instantiate(output).run(), 170);
});

test("an order that cannot be bettered is left alone", () => {
  const text = repeat(200, (i) => `(func (export "f${i}"))`);
  assert.deepEqual(optimize(text, "--reorder-functions", "--reorder-globals", "--reorder-types"), optimize(text));
});

test("similarity never takes a short index from a function that is called most", () => {
  const imports = repeat(30, (i) => `(import "env" "f${i}" (func))`);
  const body = (i) => repeat(40, (j) => `(drop (i32.const ${(i % 7) * 1000 + j}))`);
  const text = (spacing) => `${imports} ${repeat(300, (i) => `(func ${body(i)})`)}
    (func ${repeat(980, (i) => `(call ${30 + (i % 98) * spacing})`)})`;
  const once = optimize(text(3), "--reorder-functions");
  assert.equal(once.length, optimize(text(1)).length);
  assert.equal(optimize(once, "--reorder-functions").length, once.length);
});

test("a hot global moves forward although it reads an import", () => {
  const text = `(import "env" "base" (global $base i32))
    ${repeat(140, (i) => `(global (export "g${i}") i32 (i32.const ${i}))`)}
    (global $hot i32 (global.get $base))
    (func (export "run") (result i32) (i32.const 0) ${repeat(9, () => "(i32.add (global.get $hot))")})`;
  const output = optimize(text, "--reorder-globals");
  assert.ok(output.length < optimize(text).length);
  assert.equal(instantiate(output, { env: { base: 5 } }).run(), 45);
});

test("without GC, a hoisted reference to a far function is a plain funcref", () => {
  const text = `(import "env" "take" (func $take (param funcref)))
    ${repeat(17000, () => "(func)")} (func $far) (elem declare func $far)
    (func (export "run") ${repeat(9, () => "(call $take (ref.func $far))")})`;
  const flags = ["--mvp-features", "--enable-reference-types", "--const-hoisting", "-S"];
  assert.match(optimize(text, ...flags).toString(), /\(local funcref\)/);
});
