// An output must not run out of stack sooner than its input, multiply its locals, grow without bound,
// or pass a limit that its input kept.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { CODE, assertError, contentsOf, instantiate, optimize, readSized, readUnsigned, repeat, run } from "./harness.mjs";

// The baseline compiler gives each local a slot in the frame.
setFlagsFromString("--no-wasm-tier-up");
setFlagsFromString("--no-wasm-dynamic-tiering");

const LEVELS = ["-O1", "-O2", "-O3", "-Os", "-Oz"];
const IMPORTS = `(import "env" "use" (func $use (param i64))) (import "env" "next" (func $next (result i32)))`;
const env = { use() {}, next: () => 1 };

/** The most locals that any function declares. They must be numbers or nullable references. */
function mostLocals(module) {
  let most = 0;
  for (let [count, rest] = readUnsigned(contentsOf(module, CODE)); count > 0; count--) {
    let body;
    [body, rest] = readSized(rest);
    let [runs, next] = readUnsigned(body);
    let total = 0;
    for (; runs > 0; runs--) {
      const [length, type] = readUnsigned(next);
      total += length;
      next = type[0] === 0x63 ? readUnsigned(type.subarray(1))[1] : type.subarray(1);
    }
    most = Math.max(most, total);
  }
  return most;
}

/** How deep `f` gets before the stack runs out. */
function depthOf(module) {
  const { f, depth } = instantiate(module, { env });
  assert.throws(() => f(0), RangeError);
  return depth.value;
}

/** A module whose `f` recurs for ever, by `step`, and runs `cold` only if its argument is set. */
const recursion = ({ cold = "", step = "(call $f (local.get 0))", more = "" }) => `(module ${IMPORTS}
  (type $t (func (param i32)))
  (memory (export "memory") 1)
  (global $depth (export "depth") (mut i32) (i32.const 0))
  (func $f (export "f") (type $t)
    (global.set $depth (i32.add (global.get $depth) (i32.const 1)))
    (if (local.get 0) (then ${cold}))
    ${step}
    (i32.store (i32.const 0) (i32.const 1)))
  ${more})`;

const constants = repeat(4, () => repeat(20, (i) => `(call $use (i64.const ${0x1234567800 + 977 * i}))`));
const addresses = repeat(3, () => repeat(30, (i) => `(call $use (i64.extend_i32_u (i32.add (local.get 0) (i32.const ${8192 + 8 * i}))))`));
const reverse = `(func $reverse (param i32) (local ${"i64 ".repeat(30)})
  ${repeat(30, (i) => `(local.set ${i + 1} (i64.load offset=${8 * i} (local.get 0)))`)}
  ${repeat(30, (i) => `(call $use (local.get ${30 - i})) (call $use (local.get ${30 - i}))`)})`;
const descend = (/** @type {string} */ callee) => `(i32.store offset=1000 (local.get 0) (i32.const 123456))
  (i32.store offset=2000 (local.get 0) (i32.const 654321)) (call ${callee} (local.get 0))
  (i32.store offset=3000 (local.get 0) (i32.const 123456))`;
const stage = (/** @type {number} */ i) => `(func $g${i} (export "g${i}") (param i32)
  ${repeat(8, (k) => `(i32.store offset=${4000 + 4 * k} (local.get 0) (i32.const ${k === 0 ? 70000 + i : 99999}))`)}
  (call $f (local.get 0)) (i32.store (i32.const 0) (i32.const 1)))`;

const RECURSIONS = {
  "long constants": { cold: constants },
  "shared values": { cold: addresses },
  "a cold callee": { cold: "(call $reverse (local.get 0))", more: reverse },
  "a cold callee, through a table": {
    cold: `(call $reverse (local.get 0)) ${constants}`,
    step: "(call_indirect (type $t) (local.get 0) (local.get 0))",
    more: `${reverse} (table (export "table") funcref (elem $f))`,
  },
  "repeated code around the call": { cold: repeat(20, () => descend("$f")), step: descend("$f") },
  "similar functions": { cold: repeat(5, (i) => `(call $g${i + 1} (local.get 0))`), step: "(call $g0 (local.get 0))", more: repeat(6, stage) },
};

for (const [name, parts] of Object.entries(RECURSIONS)) {
  test(`a recursion with ${name} goes as deep as it did`, () => {
    const text = recursion(parts);
    const before = depthOf(optimize(text));
    for (const level of LEVELS) {
      const after = depthOf(optimize(text, level));
      assert.ok(after >= 0.95 * before, `${level}: ${after} of ${before}`);
    }
  });
}

test("a function that cannot recur still keeps its constants in locals", () => {
  assert.equal(mostLocals(optimize(recursion({ cold: constants, step: "" }), "-Os")), 20);
});

test("a callee that every turn passes through is still inlined", () => {
  const more = reverse.replace(/\)$/, "(call $f (local.get 0)) (call $use (local.get 1)))");
  const output = optimize(recursion({ step: "(call $reverse (local.get 0))", more }), "-O2");
  assert.equal(readUnsigned(contentsOf(output, CODE))[0], 1);
});

const single = (/** @type {string} */ body, more = "") => `(module ${IMPORTS} ${more} (func (export "f") (param i32) ${body}))`;

test("a module within 100 locals stays within them, and another need not", () => {
  const body = repeat(3, () => repeat(120, (i) => `(call $use (i64.extend_i32_u (i32.mul (local.get 0) (i32.const ${8193 + 8 * i}))))`));
  for (const level of LEVELS) assert.ok(mostLocals(optimize(single(body), level)) <= 100, level);
  assert.ok(mostLocals(optimize(single(`(local ${"i32 ".repeat(101)}) ${body}`), "-O2")) > 100);
});

test("a parameter does not become the 101st local", () => {
  const callee = `(func $g (param i32) (local ${"i32 ".repeat(100)})
    (local.set 0 (call $next)) (call $use (i64.extend_i32_u (local.get 0))))`;
  const text = single(repeat(4, () => "(call $g (i32.const 100000))"), callee);
  assert.equal(mostLocals(optimize(text, "--dae")), 100);
  assert.equal(mostLocals(optimize(text.replace("(local i32", "(local"), "--dae")), 100);
});

test("merging similar functions keeps a module within 32 parameters", () => {
  const similar = (/** @type {number} */ count) => `(module ${IMPORTS} ${repeat(6, (i) => `(func (export "g${i}") (param ${"i32 ".repeat(count)})
    (call $use (i64.const ${i})) ${repeat(60, (k) => `(call $use (i64.const ${k}))`)})`)})`;
  const functionCount = (/** @type {number} */ count) => readUnsigned(contentsOf(optimize(similar(count), "--merge-similar-functions"), CODE))[0];
  assert.deepEqual([31, 32, 33].map(functionCount), [7, 6, 7]);
});

test("loop counters do not each take a local for their initial zero", () => {
  const loop = "(local.set 1 (i32.const 0)) (loop (br_if 0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (call $next))) (local.get 0))))";
  assert.ok(mostLocals(optimize(single(`(local i32) ${repeat(90, () => loop)}`), "-O2")) <= 20);
});

test("the targets of a br_table share a local for the zero that each is given", () => {
  const count = 60;
  const body = `(local i64) ${"block ".repeat(count)} (br_table ${repeat(count, (i) => i)} (local.get 0))
    ${repeat(count, () => "end (call $use (local.get 1)) (call $use (local.get 1)) (local.set 1 (i64.extend_i32_u (call $next)))")}`;
  assert.ok(mostLocals(optimize(single(body), "-O2")) <= 2);
});

test("short-lived locals are shared, however many there are", () => {
  const count = 5000;
  const body = `(local ${"i32 ".repeat(count)}) ${repeat(count, (i) => `(if (local.tee ${i + 1} (call $next)) (then (call $use (i64.extend_i32_u (local.get ${i})))))`)}`;
  assert.ok(mostLocals(optimize(single(body), "-O2", "--verify-each")) <= 2);
});

test("so are those that live across a loop", () => {
  const count = 5000;
  const use = (/** @type {number} */ local) => `(call $use (i64.extend_i32_u (local.get ${local})))`;
  const wait = "(loop (br_if 0 (i32.eqz (call $next))))";
  const body = `(local ${"i32 ".repeat(count)}) ${repeat(count, (i) => `(if (local.tee ${i + 1} (call $next)) (then ${wait} ${use(i)}))`)}`;
  assert.ok(mostLocals(optimize(single(body), "-O2", "--verify-each", "--fuzz-exec")) <= 2);
});

test("locals of many types are shared", () => {
  const count = 500;
  const types = `(rec ${repeat(count, (t) => `(type $t${t} (struct))`)}) ${repeat(count, (t) => `(global $g${t} (mut (ref null $t${t})) (ref.null none))`)}`;
  const body = `${repeat(count, (t) => `(local (ref null $t${t}))`)} ${repeat(4 * count, (i) => {
    const t = i % count;
    return `(local.set ${t + 1} (global.get $g${t})) ${repeat(2, () => `(call $use (i64.const 0)) (global.set $g${t} (local.get ${t + 1}))`)}`;
  })} (drop (i32.add (i32.const 1) (i32.const 2)))`;
  const text = single(body, types);
  const output = optimize(text, "-O1");
  assert.ok(mostLocals(output) <= count);
  assert.ok(output.length < optimize(text).length);
});

test("an array stays in the heap if its elements would be too many locals", () => {
  const array = (/** @type {number} */ length) => single(`(local (ref null $a))
    (local.set 1 (array.new_fixed $a ${length} ${repeat(length, () => "(call $next)")}))
    ${repeat(length, (i) => `(call $use (i64.extend_i32_u (array.get $a (local.get 1) (i32.const ${i}))))`)}`, "(type $a (array i32))");
  const allocates = (/** @type {number} */ length) => optimize(array(length), "--heap2local", "-S").includes("array.new_fixed");
  assert.deepEqual([50, 1000].map(allocates), [false, true]);
});

test("an output that engines would refuse is an error, unless they refuse the input too", () => {
  const text = (/** @type {number} */ count) => single(`(local ${"i32 ".repeat(count - 1)})
    ${repeat(count - 1, (i) => `(local.set ${i + 1} (i32.add (local.get 0) (i32.const ${i})))`)}
    ${repeat(20, () => "(call $next)")} ${repeat(20, () => "(local.set 0 (i32.add (local.get 0)))")}
    ${repeat(count - 1, (i) => `(local.set 0 (i32.xor (local.get 0) (local.get ${i + 1})))`)}
    (call $use (i64.extend_i32_u (local.get 0)))`, "(memory 1)");
  for (const more of [[], ["--no-validation"]]) {
    const result = run(["--asyncify", ...more, "-o", "-"], { input: text(50000) });
    assertError(result, /would have 500\d\d locals in one function, and engines accept 50000/);
  }
  assert.ok(mostLocals(optimize(text(50001), "--asyncify")) > 50000);
});

test("-O3 inlines for speed only while the code grows by a small share", () => {
  const leaf = "(func $leaf (param i32) (result i32) (i32.xor (i32.mul (i32.rotl (i32.mul (local.get 0) (i32.const 0x12345677)) (local.get 0)) (i32.const 0x7654321)) (local.get 0)))";
  const text = (/** @type {number} */ count) => single(`(loop (call $next) ${"call $leaf ".repeat(count)} (br_if 0))`, leaf);
  assert.equal(readUnsigned(contentsOf(optimize(text(10), "-O3"), CODE))[0], 1);
  assert.ok(optimize(text(5000), "-O3").length < 1.25 * optimize(text(5000)).length);
});
