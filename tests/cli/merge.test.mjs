// wasm-merge. link_properties.test.mjs tries it on generated programs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { locator, trapOffsets } from "../debuginfo/maps.mjs";
import { NAMES, append, customSection, instantiate, namesOf, optimize, sectionKeys } from "./harness.mjs";
import { assertRefused, folderWith } from "./linking.mjs";

// Each input's file has its name.
const pairs = (inputs) => Object.keys(inputs).flatMap((name) => [name, name]);

function merge(inputs, ...args) {
  const folder = folderWith(inputs);
  folder.merge(...pairs(inputs), "-o", "out", ...args);
  return folder;
}

const exportsOf = (folder, imports) => instantiate(folder.read("out"), imports);

test("imports are resolved forwards, backwards and through re-exports, and others stay", () => {
  const folder = merge({
    a: `(import "b" "again" (func $f (result i32))) (import "b" "memory" (memory 1)) (import "b" "memory" (global i32))
      (import "env" "unused" (func))
      (func (export "run") (result i32) (i32.add (call $f) (i32.add (global.get 0) (i32.load (i32.const 0)))))
      (func (export "two") (result i32) i32.const 2)`,
    b: `(import "c" "f" (func (result i32))) (export "again" (func 0)) (memory (export "memory") 1) (data (i32.const 0) "\\10")`,
    c: `(import "a" "two" (func (result i32))) (func (export "f") (result i32) call 0)`,
  });
  assert.equal(exportsOf(folder, { b: { memory: 100 } }).run(), 118);
  optimize(folder.read("out"), "--mvp-features");
});

test("inputs may share a name", () => {
  const folder = folderWith({
    a: `(import "env" "x" (global i32)) (import "env" "y" (global i32)) (func (export "f") (result i32) (i32.sub (global.get 0) (global.get 1)))`,
    b: `(global (export "x") i32 (i32.const 5))`,
    c: `(global (export "y") i32 (i32.const 3))`,
  });
  folder.merge("a", "a", "b", "env", "c", "env", "-o", "out");
  assert.equal(exportsOf(folder).f(), 2);
});

test("each input keeps its own memory, and only a memory in use counts", () => {
  const owner = (name, byte) => `(memory 1) (data (i32.const 0) "\\0${byte}") (func (export "${name}") (result i32) (i32.load (i32.const 0)))`;
  const inputs = { a: owner("a", 1), b: `(import "env" "m" (memory 1)) (func (export "b") (result i32) (i32.load (i32.const 0)))`, c: owner("c", 3) };
  const { a, b, c } = exportsOf(merge(inputs, "--enable-multimemory"), { env: { m: new WebAssembly.Memory({ initial: 1 }) } });
  assert.deepEqual([a(), b(), c()], [1, 0, 3]);
  optimize(merge({ a: `(import "env" "m" (memory 1))`, c: inputs.c }).read("out"), "--mvp-features");
});

test("equal types of two inputs are one, and an import may be given a subtype", () => {
  const types = `(rec (type $base (sub (struct (field (ref null $leaf))))) (type $leaf (sub $base (struct (field (ref null $leaf)) (field i32)))))`;
  const folder = merge({
    a: `(type (array i8)) ${types} (import "b" "object" (global (ref $base)))
      (global $copy anyref (global.get 0))
      (func (export "f") (result i32) (struct.get $leaf 1 (ref.cast (ref $leaf) (global.get $copy))))`,
    b: `${types} (global (export "object") (ref $leaf) (struct.new $leaf (ref.null none) (i32.const 7)))`,
  });
  assert.equal(exportsOf(folder).f(), 7);
  assert.equal(folder.text("out").match(/\(rec/g).length, 1);
});

test("a constant expression does not come to need GC", () => {
  const folder = merge({
    a: `(import "b" "base" (global i32)) (memory (export "memory") 1) (global (export "copy") i32 (global.get 0)) (data (global.get 0) "x")`,
    b: `(global (export "base") i32 (i32.const 9))`,
  });
  const { copy, memory } = instantiate(optimize(folder.read("out"), "--mvp-features"));
  assert.deepEqual([copy.value, new Uint8Array(memory.buffer)[9]], [9, 120]);

  const { table, f } = exportsOf(merge({
    a: `(import "b" "g" (global (ref func))) (table (export "table") 1 (ref func) (global.get 0))`,
    b: `(func $f (export "f")) (global $first (ref func) (ref.func $f)) (global (export "g") (ref func) (global.get $first))`,
  }));
  assert.equal(table.get(0), f);
});

test("start functions run in the order of the inputs", () => {
  const starter = (number) => `(import "env" "log" (func (param i32))) (start 1) (func (call 0 (i32.const ${number})))`;
  const log = [];
  exportsOf(merge({ a: starter(1), b: "(module)", c: starter(3) }), { env: { log: (number) => log.push(number) } });
  assert.deepEqual(log, [1, 3]);
});

test("equal exports are renamed or skipped on request, and can still be imported", () => {
  const inputs = {
    a: `(import "b" "f" (func (result i32))) (func (export "f") (result i32) (i32.add (call 0) (i32.const 10)))`,
    b: `(func (export "f") (result i32) i32.const 2) (func (export "f_1") (result i32) i32.const 3)`,
  };
  const results = (option) => Object.entries(exportsOf(merge(inputs, option))).map(([name, f]) => `${name}=${f()}`);
  assert.deepEqual(results("-rec"), ["f=12", "f_2=2", "f_1=3"]);
  assert.deepEqual(results("-sec"), ["f=12", "f_1=3"]);
});

test("names are kept apart, and the manifest splits the inputs again", () => {
  const folder = merge(
    {
      a: append(optimize(`(func $f (export "a"))`, "-g"), customSection("first", "")),
      b: append(optimize(`(func $f (export "b") call 1 call 2) (func) (func $g (@name "g (int)"))`, "-g"), customSection("second", "")),
    },
    "--output-manifest=manifest",
  );
  assert.deepEqual(sectionKeys(folder.read("out")).filter(isNaN), ["name", "first"]);
  assert.equal(folder.read("manifest").toString(), "b\nf_1\n2\ng\\20\\28int\\29\n\n");
  folder.split("out", "-g", "--multi-split", "--manifest=manifest", "-o", "primary");
  assert.deepEqual(namesOf(folder.read("b.wasm"), NAMES.functions), ["f_1", "2", "g (int)"]);
});

test("source maps and hints are joined", () => {
  const folder = folderWith({
    a: `(import "b" "divide" (func (param i32) (result i32))) (memory (export "m") 1)
      (func (export "run") (param i32) (result i32)
        ;;@ a.c:5:1:run
        (call 0 (local.get 0)))`,
    b: `(memory 1) (@binaryen.js.called) (func (export "divide") (param i32) (result i32)
        (@metadata.code.branch_hint "\\01") (if (i32.load (i32.const 0)) (then (return (i32.const 1))))
        ;;@ b.c:2:1:divide
        (i32.div_u (i32.const 1) (local.get 0)))`,
  });
  for (const name of ["a", "b"]) folder.merge(name, "alone", "-o", name, "-osm", `${name}.map`);
  const details = { sourceRoot: "lib", sourcesContent: ['"text"'], ignoreList: [0] };
  folder.write("b.map", JSON.stringify({ ...JSON.parse(folder.read("b.map")), ...details }, null, 1));
  folder.merge("a", "a", "-ism", "a.map", "b", "b", "-ism", "b.map", "-all", "-o", "out", "-osm", "out.map");
  const trace = trapOffsets(() => exportsOf(folder).run(0)).map(locator(folder.read("out.map")));
  assert.deepEqual(trace, ["lib/b.c:2:1:divide", "a.c:5:1:run"]);
  const { sourcesContent, ignoreList } = JSON.parse(folder.read("out.map"));
  assert.deepEqual([sourcesContent, ignoreList], [[null, '"text"'], [1]]);
  assert.match(folder.text("out"), /js\.called[^]*branch_hint "\\01"/);
});

test("what could not be linked is an error, and nothing is written", () => {
  const mismatch = (wanted, given, aspect) => [
    { a: `(import "b" "x" (${wanted}))`, b: `(${given.replace(/^\w+/, '$& (export "x")')})` },
    new RegExp(`error: the \\w+ b.x, which 'a' imports, does not match the export in its ${aspect}`),
  ];
  const doubler = (i) => `(import "m${i + 1}" "g${i + 1}" (global i32)) (global (export "g${i}") i32 (i32.add (global.get 0) (global.get 0)))`;
  const cases = [
    mismatch("func (param i32)", "func", "type"),
    mismatch("tag (param i32)", "tag (param i64)", "type"),
    mismatch("global (mut i32)", "global i32 (i32.const 0)", "mutability"),
    mismatch("global (mut anyref)", "global (mut eqref) (ref.null eq)", "type"),
    mismatch("table 1 externref", "table 1 funcref", "type"),
    mismatch("table 2 funcref", "table 1 funcref", "limits"),
    mismatch("memory 1 2", "memory 1", "limits"),
    mismatch("memory i64 1", "memory 1", "address type"),
    mismatch("memory 1 1 shared", "memory 1 1", "sharing"),
    [{ a: `(func (export "f"))`, b: `(func (export "f"))` }, /both 'a' and 'b' export 'f'/],
    [{ a: `(memory (export "a") 1)`, b: `(memory (export "b") 1)` }, /pass --enable-multimemory/],
    [{ a: `(func (export "f") (import "b" "g"))`, b: `(func (export "g") (import "a" "f"))` }, /b.g leads back to itself/],
    [{ a: `(import "a" "g" (global i32)) (global (export "g") i32 (global.get 0))` }, /read one another in a loop/],
    [
      { a: `(import "b" "g" (global anyref)) (table (export "t") 1 anyref (global.get 0))`, b: `(type (struct)) (global (export "g") anyref (struct.new 0))` },
      /a table's initializer reads/,
    ],
    [Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`m${i}`, doubler(i)])), /would be too large/],
    [{ a: "(func)", b: "(func\n  nonsense)" }, /^b:2:3: error: /],
    [{ a: "(func)", b: "\0asm\x02\0\0\0" }, /^b:0x4: error: /],
  ];
  for (const [inputs, pattern] of cases) {
    const folder = folderWith({ ...inputs, out: "old" });
    assertRefused(folder, () => folder.tryMerge(...pairs(inputs), "-o", "out", "--output-manifest=manifest"), pattern);
  }
  const folder = folderWith({ a: "(func)" });
  assertRefused(folder, () => folder.tryMerge("a", "-o", "out"), /the input 'a' needs a name/);
});
