// The number of threads changes nothing but the time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import objects from "../stress/shapes/objects.mjs";
import { assertError, assertSuccess, functionSections, moduleOf, optimize, repeat, run } from "./harness.mjs";

const COUNT = 1500;

// Bodies of many sizes, some equal and some unused, with branches, loops and tuples.
const step = (i, j) => `
  (if (i32.and (local.get $x) (i32.const ${1 << j % 5}))
    (then (local.set $y (i32.add (local.get $y) (call $f${(i * 7 + j) % 300} (local.get $x)))))
    (else (loop $again
      (i32.store offset=${j * 4} (local.get $y) (i32.mul (local.get $x) (i32.const ${i % 50})))
      (br_if $again (local.tee $x (i32.shr_u (local.get $x) (i32.const 1)))))))
  (block (result i32 i32) (local.get $y) (global.get $g${(i + j) % 200}))
  (local.set $y) (local.set $x)`;
const input = optimize(
  `(memory 1)
  ${repeat(200, (i) => `(global $g${i} (mut i32) (i32.const ${i}))`)}
  ${repeat(COUNT, (i) => `(func $f${i} (param $x i32) (result i32) (local $y i32)
    ${repeat(1 + (i % 12), (j) => step(i, j))} (local.get $y))`)}
  ${repeat(COUNT / 3, (i) => `(export "f${i}" (func $f${i * 3}))`)}`,
  "-g",
);

const program = (name) => readFileSync(new URL(`../size/${name}.wasm`, import.meta.url));
const GC_PASSES = ["-all --closed-world -O3", "-all --closed-world -tnh --type-ssa --gufa --type-merging -Oz"];

for (const [name, module, commands] of [
  ["plain code", input, ["-g", "-O2 -g", "-Oz --converge"]],
  ["virtual calls", objects["virtual-calls"](600), GC_PASSES],
  ["GC", program("gc-generated-1"), GC_PASSES],
  ["Asyncify", program("backend-O2"), ["--asyncify -O2"]],
  ["DWARF", program("support-O1-g"), ["-g -O2"]],
]) {
  test(`the output is byte-identical for any thread count: ${name}`, () => {
    for (const passes of commands.map((command) => command.split(" "))) {
      const expected = optimize(module, ...passes, "-j", "1");
      assert.ok(WebAssembly.validate(expected));
      for (const jobs of ["2", "16"]) assert.ok(optimize(module, ...passes, "-j", jobs).equals(expected), `-j ${jobs}`);
      assert.ok(optimize(module, ...passes, "-j3").equals(expected), "-j3");
    }
  });
}

test("the error is the first bad function's for any thread count", () => {
  const bodies = Array.from({ length: 100 }, (_, i) => [...Array(i * 100).fill(0x01), ...(i >= 40 ? [0x1a] : [])]);
  const bad = moduleOf(...functionSections(...bodies));
  for (const jobs of ["1", "2", "16"]) assertError(run(["-O2", "-j", jobs], { input: bad }), /in function 40:/);
});

test("BINARYEN_CORES is the default for -j", () => {
  const withCores = (cores, ...args) => run(["-O2", "-o", "-", ...args], { input, env: { BINARYEN_CORES: cores } });
  assertError(withCores("many"), /BINARYEN_CORES takes a number/);
  assert.deepEqual(assertSuccess(withCores("3")).stdout, assertSuccess(withCores("many", "-j", "2")).stdout);
});
