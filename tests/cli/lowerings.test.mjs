// What the lowerings and the instrumentation do when the result runs, alone and after -O.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  DATA, append, assertError, contentsOf, countOf, customSection, instantiate, optimize, repeat, run, sized,
} from "./harness.mjs";

const PAGE = 65536;
const TRAP = WebAssembly.RuntimeError;

// Runs `check` on what the arguments make of the input, and again with an optimization after them.
function alsoOptimized(input, args, check) {
  for (const after of [[], ["-O3"]]) check(optimize(input, ...args, ...after, "--verify-each"));
}

// Every import of `env` notes its call, and gives back its last argument.
function recorder() {
  const calls = [];
  const hook = (_, name) => (...values) => (calls.push(`${name} ${values.join(" ")}`), values.at(-1));
  return { calls, imports: { env: new Proxy({}, { get: hook }) } };
}

test("a lowering takes its features out of target_features, and -O does not bring them back", () => {
  const declared = ["sign-ext", "nontrapping-fptoint", "bulk-memory", "bulk-memory-opt", "memory64", "multimemory"];
  const input = append(
    optimize(`(module (memory $a (export "a") i64 1) (memory $b i64 1)
      (func (export "f") (param i64 f32) (result i32)
        (memory.fill $b (local.get 0) (i32.const 1) (local.get 0))
        (i32.store (memory.grow $a (local.get 0)) (i32.load $b (local.get 0)))
        (i32.extend8_s (i32.trunc_sat_f32_u (local.get 1)))))`),
    customSection("target_features", [declared.length + 1], ...[...declared, "simd128"].flatMap((name) => ["+", sized(name)])),
  );
  const lowerings = ["multi-memory", "memory64", "llvm-memory-copy-fill", "llvm-nontrapping-fptoint", "signext"];
  alsoOptimized(input, lowerings.map((name) => `--${name}-lowering`), (output) => {
    assert.deepEqual(contentsOf(output, "target_features"), Buffer.concat([Buffer.from("\x01+"), sized("simd128")]));
    optimize(output, "--mvp-features");
  });
});

test("lowered conversions saturate exactly", () => {
  const shapes = ["i32", "i64"].flatMap((to) => ["f32", "f64"].flatMap((from) => [[to, from, "s"], [to, from, "u"]]));
  const input = `(module ${shapes.map(([to, from, sign], i) => `(func (export "${i}") (param ${from}) (result ${to})
    (${to}.trunc_sat_${from}_${sign} (local.get 0)))`).join("")})`;
  const edges = [0, 1, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, Infinity, NaN];
  const values = edges.flatMap((x) => [x, x - 0.5, x + 0.5, x + 1, x * (1 - 2 ** -24), x * (1 - 2 ** -53)]);
  const results = (bytes) =>
    Object.values(instantiate(bytes)).map((convert) => values.map((x) => [convert(x), convert(-x)]));
  const expected = results(optimize(input));
  alsoOptimized(input, ["--llvm-nontrapping-fptoint-lowering"], (output) => assert.deepEqual(results(output), expected));
});

test("lowered copies overlap either way, and write nothing unless all is in bounds", () => {
  for (const [type, number] of [["i32", Number], ["i64", BigInt]]) {
    const input = `(module (memory (export "memory") ${type} 1)
      (func (export "copy") (param ${type} ${type} ${type}) (memory.copy (local.get 0) (local.get 1) (local.get 2)))
      (func (export "fill") (param ${type} ${type} ${type})
        (memory.fill (local.get 0) (i32.const 0x1a5) (local.get 2))))`;
    const places = [-1, ...[40, 39, 33, 32, 20, 1, 0, -1].map((distance) => PAGE - distance)];
    const outcomes = (bytes) => {
      const { memory, copy, fill } = instantiate(bytes);
      const end = Buffer.from(memory.buffer, PAGE - 40);
      const attempt = (action, operands) => {
        end.forEach((_, i) => (end[i] = i));
        try {
          action(...operands.map(number));
          return end.toString("hex");
        } catch (error) {
          return error.name + end.toString("hex");
        }
      };
      const cases = places.flatMap((to) => places.flatMap((from) => [0, 1, 7, 8, 19, 33, -1].map((size) => [to, from, size])));
      return cases.map((operands) => [attempt(copy, operands), attempt(fill, operands)]);
    };
    const expected = outcomes(optimize(input));
    alsoOptimized(input, ["--llvm-memory-copy-fill-lowering"], (output) => assert.deepEqual(outcomes(output), expected));
  }
});

test("after memory64-lowering, growth that fails gives -1", () => {
  const input = `(module (memory i64 1 3) (func (export "grow") (param i64) (result i64) (memory.grow (local.get 0))))`;
  alsoOptimized(input, ["--memory64-lowering"], (output) =>
    assert.deepEqual([2n ** 32n + 1n, 3n, 1n, 0n].map(instantiate(output).grow), [-1n, -1n, 1n, 2n]));
});

test("a combined memory keeps its parts apart as they grow", () => {
  const input = `(module (memory $a 1 3) (memory $b 1 2) (data (memory $b) (i32.const 4) "\\07")
    ${["a", "b"].map((name) => `
      (func (export "grow_${name}") (param i32) (result i32) (memory.grow $${name} (local.get 0)))
      (func (export "load_${name}") (param i32) (result i32) (i32.load $${name} offset=4 (local.get 0)))`).join("")}
    (func (export "store_growing") (i32.store $b (i32.const 12) (memory.grow $a (i32.const 1)))))`;
  for (const features of [[], ["--enable-bulk-memory"]]) {
    alsoOptimized(input, ["--multi-memory-lowering-with-bounds-checks", ...features], (output) => {
      const { grow_a, grow_b, load_a, load_b, store_growing } = instantiate(output);
      for (const address of [PAGE - 7, -4]) assert.throws(() => load_a(address), TRAP);
      store_growing();
      assert.deepEqual([load_a(PAGE), load_b(0), load_b(8)], [0, 7, 1]);
      assert.deepEqual([grow_a(2), grow_a(-1), grow_b(1), grow_b(1), grow_a(1), load_b(0)], [-1, -1, 1, -1, 2, 7]);
    });
  }
});

test("fpcast-emu lets a call have too few arguments, and the wrong result", () => {
  const input = `(module (table funcref (elem $second))
    (func $second (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))
    (func (export "call") (result i64) (call_indirect (param i32) (result i64) (i32.const 5) (i32.const 0))))`;
  assert.throws(instantiate(optimize(input)).call, TRAP);
  alsoOptimized(input, ["--fpcast-emu"], (output) => assert.equal(instantiate(output).call(), 5n));
  assert.equal(instantiate(optimize(input, "-O3", "--fpcast-emu")).call(), 5n);
});

test("safe-heap reports null, wrapped, high and misaligned addresses", () => {
  const input = `(module (memory 1) (data (i32.const 1024) "\\00\\10")
    (func (export "emscripten_get_sbrk_ptr") (result i32) (i32.const 1024))
    (func (export "load") (param i32) (drop (i32.load (local.get 0))))
    (func (export "store") (param i32) (i32.store offset=8 align=1 (local.get 0) (i32.const 1))))`;
  for (const lowest of [4, 1024]) {
    alsoOptimized(input, ["--safe-heap", ...(lowest === 4 ? [] : ["--low-memory-unused"])], (output) => {
      const raise = (name) => () => assert.fail(name);
      const { load, store } = instantiate(output, { env: { segfault: raise("segfault"), alignfault: raise("alignfault") } });
      for (const address of [lowest, 4092]) load(address);
      for (const address of [lowest - 4, 4096, -4]) assert.throws(() => load(address), /segfault/);
      assert.throws(() => load(2050), /alignfault/);
      store(2049);
      for (const address of [4085, -4]) assert.throws(() => store(address), /segfault/);
    });
  }
});

test("stack-check holds the stack pointer to the limits that the host sets", () => {
  const input = `(module (global $other (mut i32) (i32.const 0)) (global $__stack_pointer (mut i32) (i32.const 0))
    (func (export "move") (param i32) (global.set $other (i32.const 1)) (global.set $__stack_pointer (local.get 0))))`;
  alsoOptimized(input, ["--stack-check"], (output) => {
    const { move, __set_stack_limits } = instantiate(output);
    __set_stack_limits(200, 100);
    for (const pointer of [100, 200]) move(pointer);
    for (const pointer of [99, 201]) assert.throws(() => move(pointer), TRAP);
  });
});

test("hooks are called in order, even for values that nothing uses", () => {
  const input = `(module (memory 1) (func (export "f") (param i32)
    (loop (i32.store8 offset=2 (i32.const 1) (local.get 0)) (drop (i64.load (i32.const 3))))))`;
  alsoOptimized(input, ["--instrument-locals", "--log-execution", "--instrument-memory"], (output) => {
    const { calls, imports } = recorder();
    instantiate(output, imports).f(9);
    assert.deepEqual(calls, [
      "log_execution 0", "log_execution 1", "store_ptr 1 1 2 1", "get_i32 0 0 9", "store_val_i32 1 9",
      "load_ptr 2 8 0 3", "load_val_i64 2 9", "log_execution 2",
    ]);
  });
});

test("--count-execution counts what runs, and not what a branch or an exception skips", () => {
  const input = `(module (type $box (struct)) (tag $stop) (table funcref (elem $throws))
    (func $throws (throw $stop))
    (func $f (export "f") (param i32)
      (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
      (drop (ref.test (ref $box) (struct.new $box)))
      (block (try_table (catch_all 0) (call_indirect (i32.const 0)) (call $throws)))))`;
  alsoOptimized(input, ["--count-execution", "--pass-arg=count-each-function@1"], (output) => {
    const { f, ...counters } = instantiate(output);
    f(3);
    assert.deepEqual(Object.entries(counters).map(([name, { value }]) => `${name} ${value}`), [
      "count:instructions 21", "count:calls 0", "count:indirect 1", "count:casts 1", "count:allocations 1",
      "count:0:throws 1", "count:1:f 20",
    ]);
  });
});

test("a legalized i64 crosses in halves, and --converge does not legalize twice", () => {
  const input = `(module (import "env" "wide" (func $wide (param i64) (result i64)))
    (func (export "f") (param i64) (result i64) (i64.add (call $wide (local.get 0)) (i64.const 1))))`;
  const args = ["--legalize-js-interface", "--pass-arg=legalize-js-interface-export-originals", "--converge"];
  alsoOptimized(input, args, (output) => {
    let high;
    const env = { wide: (a, b) => ((high = a), b), getTempRet0: () => high, setTempRet0: (value) => (high = value) };
    const exports = instantiate(output, { env });
    assert.deepEqual([exports.f(7, -1), high], [0, 8]);
    assert.equal(exports.orig$f(3n), (3n << 32n) + 1n);
  });
});

test("limit-segments joins segments until engines accept them, if the gaps are known to be zero", () => {
  const segments = repeat(100_002, (i) => `(data (i32.const ${20 * i}) "a")`);
  const input = optimize(`(module (memory (export "memory") 31) ${segments})`);
  const output = optimize(input, "--limit-segments");
  assert.equal(countOf(output, DATA), 100_000);
  const bytes = new Uint8Array(instantiate(output).memory.buffer);
  assert.ok(bytes.every((byte, i) => byte === (i % 20 === 0 && i < 20 * 100_002 ? 97 : 0)));
  const imported = `(module (import "env" "memory" (memory 31)) ${segments})`;
  assertError(run(["--limit-segments"], { input: imported }), /only with --zero-filled-memory/);
});
