// The text format as users meet it: files, errors, odd names and extreme shapes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as harness from "./harness.mjs";

const { assertSuccess, contentsOf, emptyFolder, instantiate, optimize, repeat, run } = harness;
const SAMPLE = readFileSync(harness.SAMPLE_PATH, "utf8");
const textOf = (input, ...args) => optimize(input, "-S", ...args).toString();

function errorOf(input, ...args) {
  const result = run(["-q", ...args], { input });
  assert.equal(result.status, 1);
  return result.stderr;
}

test("-S, a .wat name and --print give the same text", () => {
  const path = join(emptyFolder(), "out.wat");
  assertSuccess(run(["-O2", "-o", path], { input: SAMPLE }));
  assert.match(readFileSync(path, "utf8"), /\(func \$checksum /);
  assert.equal(textOf(SAMPLE, "-O2"), readFileSync(path, "utf8"));
  assert.equal(run(["-O2", "--print"], { input: SAMPLE }).stdout.toString(), textOf(SAMPLE, "-O2"));
});

test("--print shows the module at its place among the passes", () => {
  const printed = run(["--print", "-O2", "--print"], { input: SAMPLE }).stdout.toString();
  assert.equal(printed, textOf(SAMPLE) + textOf(SAMPLE, "-O2"));
});

test("line endings and a byte-order mark change neither the module nor an error", () => {
  const wrong = SAMPLE.replace("i32.rem_u", "i64.rem_u");
  const savings = [(text) => text.replaceAll("\n", "\r\n"), (text) => text.replaceAll("\n", "\r"), (text) => `\ufeff${text}`];
  for (const save of savings) {
    assert.deepEqual(optimize(save(SAMPLE), "-g"), optimize(SAMPLE, "-g"));
    assert.equal(errorOf(save(wrong)), errorOf(wrong));
  }
  assert.equal(errorOf("\ufeff(modul)"), errorOf("(modul)"));
});

test("UTF-16 is refused with its cause", () => {
  assert.match(errorOf(Buffer.from(`\ufeff${SAMPLE}`, "utf16le")), /:1:1: error: .*save the text as UTF-8/);
});

test("a validation error is placed at the field or instruction at fault", () => {
  const cases = [
    ["(type (sub 0 (struct)))", "(type"],
    ['(import "a" "b" (func (type 9)))', "(import"],
    ["(func (type 9))", "(func"],
    ["(func (local (ref 9)))", "(local"],
    ["(func (result i32) nop\n)", ")"],
    ["(func (drop (local.get 3)))", "local.get"],
    ["(func (if (f32.const 0) (then)))", "if"],
    ["(memory 2 1)", "(memory"],
    ["(table 1 (ref func))", "(table"],
    ["(global i32 (global.get 7))", "global.get"],
    ['(export "a" (func 9))', "(export"],
    ["(start 9)", "(start"],
    ["(elem func 0 99)", "99"],
    ['(data (memory 9) (i32.const 0) "")', "(data"],
  ];
  for (const [field, token] of cases) {
    const [first, line, caret] = errorOf(`(module (type (func))\n${field}\n(func) (tag))`).split("\n");
    assert.match(first, new RegExp(`^<input>:[23]:${caret.length}: error: `));
    assert.ok(line.startsWith(token, caret.length - 1), `${first}\n${line}\n${caret}`);
  }
});

test("an error shows a long or hostile line in part, and as plain text", () => {
  const padding = "(; \x1b[2J \u202e é ;)".repeat(50);
  const [first, line, caret] = errorOf(`(module ${padding} (func oops) ${padding})`).split("\n");
  assert.match(first, /^<input>:1:716: error: unknown instruction 'oops'$/);
  assert.match(line, /^\.\.\.[ -~é]{120}\.\.\.$/);
  assert.ok(line.startsWith("oops", caret.length - 1));
});

test("the first error in the text is the one reported, on any number of threads", () => {
  const text = repeat(500, (i) => (i === 200 ? "(global i33)" : `(func ${i > 200 ? "oops" : ""})`));
  for (const jobs of ["1", "4"]) assert.match(errorOf(text, "-j", jobs), /^<input>:201:9: /);
});

test("signatures add their types in the order of the text, on any number of threads", () => {
  const text = repeat(300, (i) => `(func (param ${"i32 ".repeat(i % 40)}) unreachable block (param ${"f32 ".repeat(i % 30)}) unreachable end)`);
  assert.deepEqual(optimize(text, "-j", "4"), optimize(text, "-j", "1"));
  assert.equal(textOf(text, "-j", "4"), textOf(text, "-j", "1"));
  assert.match(textOf(text), /\(;1;\) \(func \(param i32\)\)\)\n.*\(;2;\) \(func \(param f32\)\)\)/);
});

test("any name survives the text, and none escapes into it", () => {
  const names = ["a", "a", "a.1", "", "a b", "a_b", '")(start 0)(;', "λ", "\x1b[2J\n", "\u202e", "x".repeat(5000)];
  const quote = (name) => `"${[...Buffer.from(name)].map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("")}"`;
  const binary = optimize(repeat(names.length, (i) => `(func (@name ${quote(names[i])}) (call ${i}))`), "-g");
  const text = textOf(binary);
  assert.deepEqual(harness.namesOf(binary, harness.NAMES.functions), names);
  assert.deepEqual(optimize(text, "-g"), binary);
  assert.match(text, /^[\n -~λ]*$/);
});

test("a section of offsets stays in the text only if they will still be right", () => {
  const withBody = (...body) => harness.moduleOf(...harness.functionSections(body), harness.customSection(".debug_line", [7]));
  assert.deepEqual([...contentsOf(optimize(textOf(withBody(0x10, 0)), "-g"), ".debug_line")], [7]);
  assert.doesNotMatch(textOf(withBody(0x10, 0x80, 0)), /debug_line/);
});

const DEPTH = 100_000;
const DEEP = {
  operands: `${"(i32.add (i32.const 1) ".repeat(DEPTH)}(i32.const 0)${")".repeat(DEPTH)}`,
  blocks: `${repeat(DEPTH, (i) => `(block $b${i} (br_if $b0 (i32.const 0))`)}${")".repeat(DEPTH)} i32.const ${DEPTH}`,
  conditions: `${"(if (result i32) ".repeat(DEPTH)}(i32.const 1)${` (then (i32.const ${DEPTH})) (else unreachable))`.repeat(DEPTH)}`,
  comments: `${"(;".repeat(DEPTH)}${";)".repeat(DEPTH)} (@x ${"(".repeat(DEPTH)}${")".repeat(DEPTH)}) i32.const ${DEPTH}`,
};

for (const [shape, body] of Object.entries(DEEP)) {
  test(`deeply nested ${shape} go both ways, in linear space`, () => {
    const binary = optimize(`(func (export "f") (result i32) ${body})`, "-g");
    const text = textOf(binary);
    assert.ok(text.length < 500 * DEPTH);
    assert.deepEqual(optimize(text, "-g"), binary);
    assert.equal(instantiate(binary).f(), DEPTH);
  });
}
