// Each option that passes read changes the result where it applies.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CODE, EXPORT, contentsOf, countOf, customSection, functionSections, moduleOf, optimize, repeat, sample, section, sized,
} from "./harness.mjs";

const textAfter = (input, ...args) => optimize(input, "-S", ...args).toString();

// The pattern is in the result of `base` alone, and not once `flags` are added.
function removes(flags, base, pattern, input) {
  test(`${flags} matters to ${base}`, () => {
    assert.match(textAfter(input, ...base.split(" ")), pattern);
    assert.doesNotMatch(textAfter(input, ...base.split(" "), ...flags.split(" ")), pattern);
  });
}

// The other way round.
function keeps(flags, base, pattern, input) {
  test(`${flags} holds back ${base}`, () => {
    assert.doesNotMatch(textAfter(input, ...base.split(" ")), pattern);
    assert.match(textAfter(input, ...base.split(" "), ...flags.split(" ")), pattern);
  });
}

test("-g keeps the names, and never changes the code", () => {
  for (const level of ["-O2", "-O3", "-Oz"]) {
    const [plain, named] = [optimize(sample(), level), optimize(sample(), level, "-g")];
    assert.deepEqual([plain, named].map((module) => contentsOf(module, "name") !== undefined), [false, true]);
    assert.deepEqual(contentsOf(named, CODE), contentsOf(plain, CODE));
  }
});

// Assumptions

const exported = (signature, body) => `(memory (export "memory") 1) (func (export "f") ${signature} ${body})`;
const unusedLoad = exported("(param i32)", "(drop (i32.load (local.get 0)))");

removes("--ignore-implicit-traps", "-O2", /i32\.load/, unusedLoad);
removes("--traps-never-happen", "-O2", /i32\.load/, unusedLoad);
removes("--traps-never-happen", "-O2 -iit", /unreachable/, exported("(param i32)", "(if (local.get 0) (then unreachable))"));
removes("--low-memory-unused", "-O2", /i32\.add/, exported("(param i32) (result i32)", "(i32.load (i32.add (local.get 0) (i32.const 8)))"));
removes("--fast-math", "-O2", /f32\.mul/, exported("(param f32) (result f32)", "(f32.mul (local.get 0) (f32.const 1))"));
removes("--zero-filled-memory", "-O2", /\\00/, `(import "host" "memory" (memory 1)) (data (i32.const 0) "a${"\\00".repeat(40)}")`);
removes("--closed-world", "-O2", /\$second/, `(func $first) (func $second) (elem declare func $first $second)
  (func (export "f") (param i32) (result funcref) (select (result funcref) (ref.func $first) (ref.func $second) (local.get 0)))`);

// Inlining

const EFFECT = `(import "host" "effect" (func $effect (param i32)))`;
const MIX = "(i32.mul (i32.xor (i32.rotl (local.get 0) (i32.const 13)) (i32.const 0x12345678)) (i32.const 0x7654321))";
const calledTimes = (count, body) => `${EFFECT}
  (func $callee (param i32) (result i32) ${body})
  (func (export "f") (param i32) (result i32) local.get 0 ${repeat(count, () => "call $callee")})`;
const leaf = calledTimes(3, MIX); // Of 7 instructions.
const looping = calledTimes(3, `(loop (br_if 0 (i32.lt_s (local.tee 0 ${MIX}) (i32.const 0)))) (local.get 0)`);
const calling = calledTimes(3, `(call $effect (local.get 0)) ${MIX}`); // Of 9.
const CALL = /call \$callee/;

removes("--optimize-level=3", "--inlining", CALL, leaf);
keeps("--shrink-level=1", "--inlining -ol 3", CALL, leaf);
removes("--always-inline-max-function-size=9", "-O2 -aimfs 8", CALL, calling);
keeps("--flexible-inline-max-function-size=6", "-O3 -fimfs 7", CALL, leaf);
removes("--inline-functions-with-loops", "-O3", CALL, looping);
keeps("--one-caller-inline-max-function-size=2", "--inlining", CALL, calledTimes(1, `(call $effect (local.get 0)) ${MIX}`));
keeps("--inline-max-combined-binary-size=10", "-O2", CALL, calledTimes(1, MIX));
for (const flag of ["--no-inline=c*", "--no-full-inline=*ee"]) {
  test(`${flag} keeps a call`, () => assert.match(textAfter(leaf, flag, "-O3"), CALL));
}

test("by default, inlining leaves large functions, and stops short of 256 KiB", () => {
  const body = repeat(20000, (i) => `i32.const ${100000 + i} call $effect`); // 120,000 bytes.
  const input = `${EFFECT} ${repeat(3, (i) => `(func $f${i} ${body})`)} (func (export "f") call $f0 call $f1 call $f2)`;
  const anySize = ["--inlining", "-ocimfs", "100000"];
  assert.equal(countOf(optimize(input, "--inlining"), CODE), 4);
  assert.equal(countOf(optimize(input, ...anySize), CODE), 2);
  assert.equal(countOf(optimize(input, ...anySize, "-imcbs", "400000"), CODE), 1);
});

const guarded = `${EFFECT}
  (func $callee (export "callee") (param i32) (if (local.get 0) (then return)) (call $effect ${MIX}))
  (func $caller (export "caller") (param i32) (call $callee (local.get 0)))`;

test("--partial-inlining-ifs copies a first test, unless the function may not be split", () => {
  const isSplit = (input, ...args) => /\$caller \(param[^]*\((br_)?if/.test(textAfter(input, ...args, "--inlining", "-ol", "3"));
  assert.ok(!isSplit(guarded));
  assert.ok(isSplit(guarded, "-pii", "1"));
  assert.ok(isSplit(guarded, "-pii", "1", "--no-full-inline=callee"));
  assert.ok(!isSplit(guarded, "-pii", "1", "--no-partial-inline=callee"));
  assert.ok(!isSplit(guarded, "-pii", "1", "--no-inline=callee"));
  assert.ok(!isSplit(guarded.replace("(func $callee", `(@binaryen.inline "\\00") $&`), "-pii", "1"));
});

// Annotations in the binary format: function 0 is unused, 1 is empty, and 2 calls it at offset 1.

function annotated(name, ...contents) {
  const [types, functions, code] = functionSections([], [], [0x10, 1]);
  return moduleOf(types, functions, section(EXPORT, [1], sized("f"), [0, 2]), customSection(name, contents), code);
}

for (const name of ["binaryen.inline", "metadata.code.inline"]) {
  test(`${name} on a function is honoured, and follows it to its new index`, () => {
    const output = optimize(annotated(name, 1, 1, 1, 0, 1, 0), "--inlining", "--remove-unused-module-elements");
    assert.match(textAfter(output), /\(call 0\)/);
    assert.deepEqual([...contentsOf(output, name)], [1, 0, 1, 0, 1, 0]);
  });

  test(`${name} on a call is honoured, and follows the call`, () => {
    const input = annotated(name, 1, 2, 1, 1, 1, 0);
    assert.deepEqual(optimize(optimize(input, "-S")), input);
    assert.match(textAfter(input, "-O2"), /\(call /);
    assert.match(textAfter(input, "-O2"), new RegExp(`\\(@${name} "\\\\00"\\)\\s+\\(call `));
  });

  test(`a malformed ${name}, or one for no function, is ignored`, () => {
    for (const contents of [[1, 1, 1, 0, 1], [1, 9, 1, 0, 1, 0], [1, 1, 1, 0, 2, 0, 0], [1, 1, 1, 0, 0], []]) {
      const output = optimize(annotated(name, ...contents), "-O2");
      assert.doesNotMatch(textAfter(output), /\(call /);
      assert.equal(contentsOf(output, name), undefined);
    }
  });
}

test("--no-inline leaves no annotation behind", () => {
  assert.doesNotMatch(textAfter(leaf, "--no-inline=*", "-O3"), /@/);
});
