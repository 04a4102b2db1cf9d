// Components: their core modules are optimized, and every other byte stays.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HEADER,
  SAMPLE_PATH,
  assertError,
  assertSuccess,
  customSection,
  functionSections,
  moduleOf,
  optimize,
  run,
  sample,
  section,
  unsigned,
} from "./harness.mjs";

const [MODULE, CORE_INSTANCE, COMPONENT] = [1, 2, 4];
const COMPONENT_HEADER = Buffer.from("\0asm\x0d\0\x01\0");
const componentOf = (...sections) => Buffer.concat([COMPONENT_HEADER, ...sections.map((bytes) => Buffer.from(bytes))]);
const refusal = (input, ...args) => run([...args, "-o", "-"], { input });

// An instance of module 0, in a section whose size is padded.
const INSTANCE = [CORE_INSTANCE, 0x84, 0x80, 0, 1, 0, 0, 0];

test("modules are optimized at every depth, and the rest is copied", () => {
  const around = (module) =>
    componentOf(
      customSection("before", "text"),
      section(MODULE, module),
      INSTANCE,
      section(COMPONENT, componentOf(section(COMPONENT, componentOf(section(MODULE, module))), customSection("in"))),
      section(COMPONENT, componentOf()),
      section(MODULE, module),
      customSection("after", module),
    );
  const [before, after] = [sample(), optimize(sample(), "-Oz")];
  assert(after.length < before.length);
  const expected = around(after).subarray(0, -customSection("after", after).length);
  assert.deepEqual(optimize(around(before), "-Oz"), Buffer.concat([expected, customSection("after", before)]));
});

test("a size gets shorter with its contents, and otherwise keeps its encoding", () => {
  const unused = moduleOf(...functionSections(Array(200).fill(0x01)));
  const nested = (module) => componentOf(section(COMPONENT, componentOf(section(MODULE, module))));
  assert.deepEqual(optimize(nested(unused), "-O2"), nested(HEADER));
  const padded = componentOf([MODULE, 0x88, 0x80, 0], HEADER);
  assert.deepEqual(optimize(padded, "-O2"), padded);
});

test("nesting is no recursion", () => {
  const openings = [];
  for (let size = COMPONENT_HEADER.length; openings.length < 50_000; size += openings.at(-1).length) {
    openings.push(componentOf([COMPONENT, ...unsigned(size)]));
  }
  const deep = Buffer.concat([...openings.reverse(), COMPONENT_HEADER]);
  assert(optimize(deep, "-O2").equals(deep));
});

test("an error in a module has its offset in the file", () => {
  const bad = moduleOf(...functionSections([0x20, 7]));
  const offsetIn = (input) => Number(refusal(input, "-O2").stderr.match(/:(0x\w+):/)[1]);
  const input = componentOf(section(MODULE, sample()), section(COMPONENT, componentOf(section(MODULE, bad))));
  assertError(refusal(input, "-O2"), /in function 0: unknown local 7/);
  assert.equal(offsetIn(input), input.indexOf(bad) + offsetIn(bad));
});

test("bad framing is refused with its place", () => {
  for (const [input, pattern] of [
    [Buffer.from("\0asm\x0a\0\x01\0"), /:0x4: error: unknown component version/],
    [componentOf([13, 0]), /:0x8: error: malformed section id 13/],
    [componentOf([MODULE, 9], HEADER), /:0x\w+: error: .*(length|end)/],
    [componentOf(section(COMPONENT, componentOf([0, 3])), [1, 97, 0]), /:0x13: error: .*(length|end)/],
    [componentOf(section(COMPONENT, HEADER)), /:0xa: error: a component section must hold a component/],
    [componentOf(section(MODULE, "(module)")), /:0xa: error: a core module section must hold a module/],
    [componentOf(section(MODULE, COMPONENT_HEADER)), /:0xe: error: .*a component, not a module/],
    [componentOf(section(0, [1, 0xff])), /:0x\w+: error: .*UTF-8/],
  ]) {
    assertError(refusal(input, "-O2"), pattern);
  }
});

test("what cannot apply to a component is refused", () => {
  const module = optimize(`(module (memory 1) (func (export "f") (result i64) (i64.extend8_s (i64.const 1))))`);
  const input = componentOf(section(MODULE, module));
  assertError(refusal(input, "-S"), /cannot be written as text/);
  assertError(refusal(input, "--symbolmap=map"), /'map' can describe one module/);
  assertError(refusal(input, "-osm", "map"), /a source map describes one module/);
  assertError(refusal(input, "-ism", SAMPLE_PATH), /a source map describes one module/);
  assertError(refusal(input, "--remove-exports=f"), /:0xa: error: .*break the component.* export 'f'/);
  assertError(refusal(input, "--legalize-js-interface"), /break the component.* export 'f'/);
  assertError(refusal(input, "--log-execution"), /break the component.* import 'log_execution'/);
  assertSuccess(refusal(input, "--signext-lowering"));
});

test("one warning serves all the modules", () => {
  const input = componentOf(section(MODULE, HEADER), section(MODULE, HEADER));
  assert.equal(run(["-o", "-"], { input }).stderr, "warning: no passes specified, not doing any work\n");
});
