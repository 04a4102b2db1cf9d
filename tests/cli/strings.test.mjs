// Strings are lowered and then run in the engine, after each of several pipelines. Evaluating them
// as constructors first holds the interpreter to the same answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertError, contentsOf, moduleOf, optimize, run, section, sized } from "./harness.mjs";

const STRINGS_SECTION = 14;

function instantiate(bytes, constantsModule = "'") {
  const module = new WebAssembly.Module(bytes, { builtins: ["js-string"], importedStringConstants: constantsModule });
  const texts = JSON.parse(contentsOf(bytes, "string.consts") ?? "[]");
  return new WebAssembly.Instance(module, { "string.const": texts }).exports;
}

const text = (literal) => `(string.const "${literal}")`;
const units = (...values) => `(array.new_fixed $units ${values.length} ${values.map((v) => `(i32.const ${v})`).join(" ")})`;
const bytes = (...values) => units(...values).replace("$units", "$bytes");
const range = (start, end) => `(i32.const ${start}) (i32.const ${end})`;
const TRAPS = Symbol("traps");

// An expression, and its value.
const CASES = [
  [text('a\\"\\\\\\n\\00<\\u{1F600}'), 'a"\\\n\0<\u{1F600}'],
  [text("\\ed\\a0\\80"), "\ud800"],
  [text(""), ""],
  [`(string.concat ${text("\\ed\\a0\\bd")} ${text("\\ed\\b8\\80")})`, "\u{1F600}"],
  [`(string.concat (global.get $greeting) (struct.get $box 0 (global.get $boxed)))`, "hello, box"],
  [`(string.concat ${text("a")} (ref.null string))`, TRAPS],
  [`(string.from_code_point (i32.const 0x1F600))`, "\u{1F600}"],
  [`(string.from_code_point (i32.const 0x110000))`, TRAPS],
  [`(string.new_wtf16_array ${units(97, 98, 0xd800, 99)} ${range(1, 3)})`, "b\ud800"],
  [`(string.new_wtf16_array ${units(97)} ${range(1, 0)})`, TRAPS],
  [`(stringview_wtf16.slice (string.as_wtf16 ${text("abcd")}) ${range(1, -1)})`, "bcd"],
  [`(stringview_wtf16.slice ${text("abcd")} ${range(3, 2)})`, ""],
  [`(table.get $texts (i32.const 1))`, "item"],
  [`(block (result stringref) (try_table (result stringref) (catch $error 0) (throw $error ${text("thrown")})))`, "thrown"],
  [`(select (result stringref) (ref.null string) ${text("b")} (i32.const 1))`, null],
  [`(string.measure_wtf16 ${text("\\u{1F600}x")})`, 3],
  [`(stringview_wtf16.length ${text("ab")})`, 2],
  [`(stringview_wtf16.get_codeunit ${text("\\u{1F600}")} (i32.const 1))`, 0xde00],
  [`(stringview_wtf16.get_codeunit ${text("a")} (i32.const 1))`, TRAPS],
  [`(string.eq ${text("ab")} (string.concat ${text("a")} ${text("b")}))`, 1],
  [`(string.eq ${text("")} (ref.null string))`, 0],
  [`(string.eq (ref.null string) (ref.null string))`, 1],
  [`(string.compare ${text("\\u{1F600}")} ${text("\\u{FFFF}")})`, -1],
  [`(string.concat ${text("a")} (extern.convert_any (ref.i31 (i32.const 1))))`, TRAPS],
  [`(string.compare ${text("ab")} ${text("a")})`, 1],
  [`(string.test (extern.convert_any (ref.i31 (i32.const 1))))`, 0],
  [`(string.test (extern.convert_any (any.convert_extern ${text("a")})))`, 1],
  // The only writes to this array are a zero and the string.
  [
    `(local.set $array (array.new_default $units (i32.const 3)))
     (i32.add (array.get_u $units (local.get $array) (i32.const 2))
       (i32.add (string.encode_wtf16_array ${text("ab")} (local.get $array) (i32.const 1))
         (array.get_u $units (local.get $array) (i32.const 2))))`,
    100,
  ],
  [
    `(local.set $array ${units(97)})
     (local.set $string (string.new_wtf16_array (local.get $array) ${range(0, 1)}))
     (array.set $units (local.get $array) (i32.const 0) (i32.const 98))
     (string.concat (string.new_wtf16_array (local.get $array) ${range(0, 1)}) (local.get $string))`,
    "ba",
  ],
  [`(string.encode_wtf16_array ${text("ab")} ${units(0, 0)} (i32.const 1))`, TRAPS],
  // These two types are alike once lowered.
  [`(ref.test (ref $other) (block (result anyref) (global.get $boxed)))`, 0],
];

const program = (body, result) => `
  (type $units (array (mut i16))) (type $bytes (array (mut i8)))
  (type $box (struct (field stringref))) (type $other (struct (field externref)))
  (tag $error (param stringref))
  (table $texts 2 stringref) (elem (table $texts) (i32.const 1) stringref ${text("item")})
  (global $greeting (ref string) ${text("hello, ")})
  (global $boxed (ref $box) (struct.new $box ${text("box")}))
  ${body.map((code, i) => `(func (export "f${i}") (result ${result(i)}) (local $array (ref $units)) (local $string stringref) ${code})`).join("\n")}`;

function check(cases, ...args) {
  const source = program(cases.map(([code]) => code), (i) =>
    typeof cases[i][1] === "number" || /^\((string.encode|stringview_wtf16.get)/.test(cases[i][0]) ? "i32" : "stringref");
  const names = cases.map((_, i) => `f${i}`).join(",");
  const optimized = optimize(source, "--verify-each", "--fuzz-exec", ...args.map((arg) => arg.replace("*", names)));
  for (const lowering of ["--string-lowering", "--string-lowering-magic-imports"]) {
    const exports = instantiate(optimize(optimized, "--verify-each", lowering, "--remove-unused-module-elements"));
    cases.forEach(([code, expected], i) => {
      if (expected === TRAPS) assert.throws(exports[`f${i}`], WebAssembly.RuntimeError, code);
      else assert.equal(exports[`f${i}`](), expected, code);
    });
  }
}

const EVALUATE = ["--eval-ctors=*", "--kept-exports=*"];

for (const args of [[], ["-O3"], ["--closed-world", "-Oz", "--gufa", "-Oz"], ["--closed-world", "--gufa"], ["--string-gathering", "--roundtrip"]]) {
  test(`strings keep their meaning under [${args.join(" ")}]`, () => check(CASES, ...args));
}

test("the interpreter agrees with the engine", () => {
  check(CASES.filter(([, expected]) => expected !== TRAPS), ...EVALUATE);
});

test("UTF-8 instructions run, though they cannot be lowered", () => {
  const decoded = [0x61, 0xf0, 0x9f, 0x98, 0x80, 0xf0, 0x9f, 0x62, 0xed, 0xa0, 0x80, 0xc3];
  const cases = [
    [`(string.new_lossy_utf8_array ${bytes(...decoded)} ${range(0, decoded.length)})`, Buffer.from(decoded).toString()],
    [`(string.measure_utf8 ${text("a\\u{e9}")})`, 3],
    [`(string.measure_utf8 ${text("\\ed\\a0\\80")})`, -1],
    [`(string.encode_lossy_utf8_array ${text("a\\ed\\a0\\80")} ${bytes(0, 0, 0, 0)} (i32.const 0))`, 4],
  ];
  check(cases, ...EVALUATE);
  const input = `(func (result i32) (string.measure_utf8 ${text("a")}))`;
  assertError(run(["--string-lowering", "-q"], { input }), /cannot lower string.measure_utf8/);
});

test("casts still tell strings from other external references", () => {
  for (const target of ["(ref string)", "stringref"]) {
    const branch = (opcode, label) => `(func (export "${opcode}") (param externref) (result i32)
      (block (result i32 ${label}) (${opcode} 0 externref ${target} (i32.const 1) (local.get 0)) (return (i32.const 0))) (drop))`;
    const source = `
      (func (export "test") (param externref) (result i32) (ref.test ${target} (local.get 0)))
      (func (export "cast") (param externref) (result ${target}) (ref.cast ${target} (local.get 0)))
      ${branch("br_on_cast", target)} ${branch("br_on_cast_fail", target === "stringref" ? "(ref extern)" : "externref")}`;
    const exports = instantiate(optimize(source, "--string-lowering"));
    for (const value of ["text", null, {}]) {
      const passes = value === "text" || (value === null && target === "stringref");
      assert.deepEqual([exports.test(value), exports.br_on_cast(value), 1 - exports.br_on_cast_fail(value)], Array(3).fill(+passes));
      if (passes) assert.equal(exports.cast(value), value);
      else assert.throws(() => exports.cast(value), WebAssembly.RuntimeError);
    }
  }
});

test("constants are imported by their text", () => {
  const source = (literal) => `(global (export "g") stringref ${text(literal)})`;
  const lowered = optimize(source("é"), "--string-lowering-magic-imports-assert", "--pass-arg=string-constants-module@texts");
  assert.equal(contentsOf(lowered, "string.consts"), undefined);
  assert.equal(instantiate(lowered, "texts").g.value, "é");
  assertError(run(["--string-lowering-magic-imports-assert", "-q"], { input: source("\\ed\\a0\\80") }), /lone surrogate: "\\ud800"/);
});

test("the strings section is checked, and loses what is not used", () => {
  const literals = (...texts) => moduleOf(section(STRINGS_SECTION, [0, texts.length], ...texts.map((t) => sized(t))));
  const read = (input, ...args) => run([...args, "-q"], { input });
  assert.deepEqual(optimize(literals("a", "")), literals("a", ""));
  assert.deepEqual(optimize(literals("a"), "-O"), moduleOf());
  assertError(read(literals([0xed, 0xa0, 0xbd, 0xed, 0xb8, 0x80])), /malformed WTF-8/);
  assertError(read(literals("a"), "--disable-strings"), /strings feature/);
});
