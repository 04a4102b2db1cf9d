// Which features the input may use, and the output gains.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CODE, TABLE, TYPE, append, assertError, assertSuccess, contentsOf, customSection, functionSections, moduleOf, optimize, run,
  sample, section, sized,
} from "./harness.mjs";

const USES = {
  "sign-ext": "(func (param i32) (result i32) (i32.extend8_s (local.get 0)))",
  threads: "(memory 1 1 shared) (func (drop (i32.atomic.load (i32.const 0))))",
  "mutable-globals": '(global (export "g") (mut i32) (i32.const 0))',
  "nontrapping-float-to-int": "(func (param f32) (result i32) (i32.trunc_sat_f32_s (local.get 0)))",
  simd: "(func (result v128) (i32x4.splat (i32.const 0)))",
  "bulk-memory": "(memory 1) (func (memory.fill (i32.const 0) (i32.const 0) (i32.const 9)))",
  "exception-handling": "(tag) (func (throw 0))",
  "tail-call": "(func (return_call 0))",
  "reference-types": "(func (param externref))",
  multivalue: "(func (result i32 i32) (i32.const 1) (i32.const 2))",
  gc: "(type (struct))",
  memory64: "(memory i64 1)",
  "relaxed-simd": "(func (param v128) (result v128) (i32x4.relaxed_trunc_f32x4_s (local.get 0)))",
  "extended-const": "(global i32 (i32.add (i32.const 1) (i32.const 2)))",
  multimemory: "(memory 1) (memory 1)",
  "custom-page-sizes": "(memory 1 (pagesize 1))",
  "wide-arithmetic": "(func (param i64) (i64.mul_wide_u (local.get 0) (local.get 0)) (drop) (drop))",
};

const check = (input, ...flags) => run(["-q", ...flags], { input });
const declaring = (...names) => customSection("target_features", [names.length], ...names.flatMap((name) => ["+", sized(name)]));

for (const [feature, text] of Object.entries(USES)) {
  test(`${feature} needs no flag, and a flag can rule it out`, () => {
    const input = optimize(text);
    assertSuccess(check(input, "-O2"));
    assertError(check(input, `--disable-${feature}`), new RegExp(feature));
    assertError(check(input, "-mvp"), /error/);
  });
}

test("feature flags apply in order", () => {
  const input = optimize(USES.simd);
  assertSuccess(check(input, "-mvp", "--enable-simd"));
  assertSuccess(check(input, "--disable-simd", "-all"));
  assertSuccess(check(input, "--disable-gc", "--disable-relaxed-simd"));
  assertError(check(input, "--enable-simd", "-mvp"), /simd/);
  assertError(check(input, "-all", "--disable-simd"), /simd/);
});

test("bulk-memory includes bulk-memory-opt, which also stands alone", () => {
  const input = optimize(USES["bulk-memory"]);
  assertSuccess(check(input, "-mvp", "--enable-bulk-memory"));
  assertSuccess(check(input, "--enable-bulk-memory-opt", "--disable-bulk-memory"));
});

test("target_features outranks the flags, and its unknown names are ignored", () => {
  const input = append(optimize(USES.simd), declaring("simd128", "not-yet-invented"));
  assertSuccess(check(input, "-O2", "-mvp"));
  assertSuccess(check(input, "-O2", "-mvp", "--strip-target-features"));
});

test("the output gains no feature unasked", () => {
  const shifts = '(func (export "f") (param i32) (result i32) (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24)))';
  for (const input of [sample(), shifts]) assertSuccess(check(optimize(input, "-Oz"), "-mvp"));
});

test("neither a flag nor a declaration brings in multi-value or reference types", () => {
  const swap = `(import "env" "f" (func $f (param i32 i32)))
    (func (export "run") (param i32 i32 i32)
      (if (local.get 2) (then (local.get 0) (local.set 0 (local.get 1)) (local.set 1)))
      (call $f (local.get 0) (local.get 1)))`;
  const input = append(optimize(swap), declaring("multivalue", "reference-types"));
  const output = optimize(input, "-Oz", "-all", "--strip-target-features");
  assertSuccess(check(output, "--disable-multivalue", "--disable-reference-types"));
});

test("-all keeps to encodings that engines read", () => {
  const imports = '(import "env" "a" (func $a)) (import "env" "b" (func $b)) (func (export "f") (call $a) (call $b))';
  assert.ok(WebAssembly.validate(optimize(imports, "-Oz", "-all")));
});

test("a padded call_indirect is accepted under -mvp, and written in its shortest form", () => {
  const call = (table) => {
    const [types, functions, code] = functionSections([0x41, 0, 0x11, 0, ...table]);
    return moduleOf(types, functions, section(TABLE, [1, 0x70, 0, 1]), code);
  };
  assert.deepEqual(contentsOf(optimize(call([0x80, 0x80, 0x80, 0x80, 0]), "-mvp"), CODE), contentsOf(call([0]), CODE));
});

test("a proposal that is not implemented is named, whatever the flags", () => {
  const sharedStruct = moduleOf(section(TYPE, [1, 0x65, 0x5f, 0]));
  const stringIterator = moduleOf(section(TYPE, [1, 0x60, 1, 0x61, 0]));
  assertError(check(sharedStruct, "--enable-shared-everything"), /shared-everything/);
  assertError(check(stringIterator, "-all"), /strings/);
});
