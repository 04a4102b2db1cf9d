// The values of options and passes, which act as they do in wasm-opt.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CODE, DATA, assertError, assertSuccess, countOf, instantiate, optimize, repeat, run } from "./harness.mjs";

const calls = (count) => repeat(count, (i) => `(call $log (i32.const ${i}))`);
const withLog = (text) => `(module (import "env" "log" (func $log (param i32))) ${text})`;

test("an inlining limit of -1 is no limit", () => {
  const once = withLog(`(func $large ${calls(4000)}) (func (export "f") (call $large) (call $log (i32.const 0)))`);
  assert.equal(countOf(optimize(once, "--inlining"), CODE), 2);
  assert.equal(countOf(optimize(once, "--inlining", "--one-caller-inline-max-function-size=-1"), CODE), 1);
  assert.equal(countOf(optimize(once, "--inlining", "-ocimfs", "-1", "-imcbs", "100"), CODE), 2);
  assert.equal(countOf(optimize(once, "--inlining", "-ocimfs", "-1", "-imcbs", "-1"), CODE), 1);

  const stores = repeat(100, (i) => `(i32.store (i32.const ${8 * i}) (local.get 0))`);
  const twice = `(module (memory (export "m") 1) (func $leaf (param i32) ${stores})
    (func (export "f") (param i32) (call $leaf (local.get 0)) (call $leaf (i32.const 1))))`;
  assert.equal(countOf(optimize(twice, "-ol", "3", "--inlining"), CODE), 2);
  for (const limit of ["-aimfs", "-fimfs"]) {
    assert.equal(countOf(optimize(twice, "-ol", "3", "--inlining", limit, "-1"), CODE), 1);
  }
  assert.deepEqual(optimize(twice, "-O3", "-pii", "-1"), optimize(twice, "-O3", "-pii", "1000"));
  for (const text of ["-", "--1", "1x", "+1"]) {
    assertError(run(["-aimfs", text], { input: twice }), /-aimfs takes a number, or -1 for no limit/);
  }
});

const SEGMENTS = repeat(8, (i) => `(data (i32.const ${1000 * i}) "part${i}")`);

test("limit-segments takes the limit", () => {
  const input = optimize(`(module (memory (export "memory") 1) ${SEGMENTS})`);
  const contents = (module) => Buffer.from(instantiate(module).memory.buffer);
  for (const [args, count] of [
    [["--limit-segments=1"], 1],
    [["-O2", "--limit-segments", "--pass-arg=limit-segments@4"], 4],
    [["--limit-segments=8"], 8],
    [["--limit-segments=-1"], 8],
  ]) {
    const output = optimize(input, ...args);
    assert.equal(countOf(output, DATA), count);
    assert.ok(contents(output).equals(contents(input)));
  }
  assertError(run(["--limit-segments=few"], { input }), /limit-segments takes a number/);
});

test("limit-segments splits no passive segment, and warns if it falls short", () => {
  const input = `(module (memory (export "memory") 1) ${SEGMENTS} (data $sparse "a${"\\00".repeat(500)}b${"\\00".repeat(500)}c")
    (func (export "f") (memory.init $sparse (i32.const 0) (i32.const 0) (i32.const 1003))))`;
  assert.ok(countOf(optimize(input, "--memory-packing"), DATA) > 9);
  assert.equal(countOf(optimize(input, "--limit-segments=2"), DATA), 2);
  const { stdout, stderr } = assertSuccess(run(["--limit-segments=1", "-o", "-"], { input }));
  assert.equal(countOf(stdout, DATA), 2);
  assert.match(stderr, /^warning: limit-segments cannot get down to 1 data segments/);
});

test("each report of metrics has its own title", () => {
  const { stdout } = assertSuccess(run(["--metrics=before", "--metrics", "--metrics", "-pa", "metrics@after"], { input: "(module)" }));
  assert.deepEqual(stdout.toString().match(/^Metrics.*/gm), ["Metrics: before", "Metrics", "Metrics: after"]);
});

test("monomorphize-min-benefit is the share of a function that its copy must lose", () => {
  const input = withLog(`(func $callee (param i32) (if (local.get 0) (then ${calls(10)})) ${calls(10)})
    (func (export "f") (param i32) (call $callee (i32.const 0)) (call $callee (local.get 0)))`);
  const benefit = (percent) => ["--monomorphize", `--pass-arg=monomorphize-min-benefit@${percent}`];
  assert.equal(countOf(optimize(input, "--monomorphize"), CODE), 2);
  assert.equal(countOf(optimize(input, ...benefit(40)), CODE), 3);
  assert.equal(countOf(optimize(input, ...benefit(60)), CODE), 2);
  assertError(run(benefit(101), { input }), /from 0 to 100/);
});
