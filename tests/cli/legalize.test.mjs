// The passes that give a module other behaviour, and the forms of input that only some tools write.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  DATA, IMPORT, TYPE, assertError, contentsOf, countOf, emptyFolder, instantiate, moduleOf, optimize, run, section, sized,
} from "./harness.mjs";

const PAGE = 65536;

function attempt(action) {
  try {
    return action();
  } catch (error) {
    assert.ok(error instanceof WebAssembly.RuntimeError, error);
    return "trap";
  }
}

test("clamped arithmetic differs only where it would trap", () => {
  const cases = [];
  const edges = [0, 1, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, Infinity, NaN];
  const floats = edges.flatMap((x) => [x, x - 0.5, x + 0.5, x + 1, x * (1 - 2 ** -24)]).flatMap((x) => [[x], [-x]]);
  for (const [type, number, least] of [["i32", Number, -(2 ** 31)], ["i64", BigInt, -(2 ** 63)]]) {
    const integers = [0, 1, -1, 7, least].map((x) => number(x));
    const pairs = integers.flatMap((x) => integers.map((y) => [x, y]));
    for (const sign of ["s", "u"]) {
      for (const name of ["div", "rem"]) cases.push([`${type}.${name}_${sign}`, [type, type], pairs, number(0)]);
      for (const from of ["f32", "f64"])
        cases.push([`${type}.trunc_${from}_${sign}`, [from], floats, number(sign === "s" ? least : 0)]);
    }
  }
  const input = cases.map(([name, types]) => `(func (export "${name}") (param ${types.join(" ")})
    (result ${name.slice(0, 3)}) (${name} ${types.map((_, i) => `(local.get ${i})`).join("")}))`).join("");
  const [plain, clamped] = [optimize(input), optimize(input, "--trap-mode-clamp")].map((bytes) => instantiate(bytes));
  for (const [name, , operands, fallback] of cases) {
    for (const values of operands) {
      const result = attempt(() => plain[name](...values));
      assert.equal(clamped[name](...values), result === "trap" ? fallback : result, `${name} ${values}`);
    }
  }
});

test("no NaN is left after --denan, and all else is", () => {
  const exports = instantiate(optimize(`(module
    (func (export "div") (param f64 f64) (result f64) (f64.div (local.get 0) (local.get 1)))
    (func (export "bits") (param i32) (result i32) (i32.reinterpret_f32 (f32.reinterpret_i32 (local.get 0))))
    (func (export "lane") (param f64) (result f64) (f64x2.extract_lane 1 (f64x2.sqrt (f64x2.splat (local.get 0))))))`,
  "--denan", "-O3"));
  assert.deepEqual([exports.div(0, 0), exports.div(1, NaN), exports.div(-0, 1)], [0, Infinity, -0]);
  assert.deepEqual([exports.bits(-1), exports.bits(1), exports.lane(-1), exports.lane(4)], [0, 1, 0, 2]);
});

test("split accesses read, write and trap as the whole ones do", () => {
  const accesses = [
    ["i32.load", 4], ["i32.load16_s", 2], ["i64.load", 8], ["i64.load32_s", 4], ["i64.load32_u", 4], ["f64.load", 8],
    ["v128.load", 16], ["v128.load8x8_s", 8], ["v128.load32x2_u", 8], ["v128.load16_splat", 2], ["v128.load64_zero", 8],
    ["v128.load32_lane", 4], ["i32.store", 4], ["i64.store32", 4], ["f64.store", 8], ["v128.store", 16], ["v128.store64_lane", 8],
  ];
  const functions = accesses.flatMap(([name, size]) => [1, 2, 4, 8].filter((align) => align < size).map((align) => {
    const [type, isStore, hasLane] = [name.split(".")[0], name.includes("store"), name.endsWith("lane")];
    const value = isStore || hasLane ? `(${type}.load (i32.const ${PAGE - 48}))` : "";
    const access = `(${name} offset=1 align=${align} ${hasLane ? 1 : ""} (local.get 0) ${value})`;
    return `(func (export "${name} ${align}") (param i32) ${isStore ? access : `(${type}.store (i32.const ${PAGE - 64}) ${access})`})`;
  }));
  const input = `(memory (export "memory") 1) ${functions.join("\n")}`;
  const outcomes = (bytes) => {
    const { memory, ...exports } = instantiate(bytes);
    const tail = new Uint8Array(memory.buffer, PAGE - 64);
    return Object.entries(exports).flatMap(([name, access]) => [24, 17, 16, 9, 8, 5, 4, 3, 2].map((distance) => {
      tail.set(tail.map((_, i) => 0x81 + i));
      return `${name} ${attempt(() => access(PAGE - distance))} ${tail}`;
    }));
  };
  assert.deepEqual(outcomes(optimize(input, "--alignment-lowering")), outcomes(optimize(input)));
  const text = optimize(input, "--alignment-lowering", "-S").toString();
  assert.doesNotMatch(text, /align=/);
});

test("separated data is an image of the memory from the base on", () => {
  const path = join(emptyFolder(), "app.mem");
  const output = optimize(`(memory 1) (data (i32.const 1030) "cd") (data (i32.const 1026) "ab") (data (i32.const 1027) "X")`,
    `--separate-data-segments=${path}`, "--pass-arg=separate-data-segments-global-base@1024");
  assert.equal(readFileSync(path, "latin1"), "\0\0aX\0\0cd");
  assert.equal(countOf(output, DATA), 0);
});

test("--emit-module-names keeps the module's name and no other", () => {
  const input = optimize(`(module $app (func $f (export "f")))`, "-g");
  assert.deepEqual(contentsOf(optimize(input, "-O2", "--emit-module-names"), "name"), Buffer.from("\0\x04\x03app"));
  assert.equal(contentsOf(optimize(input, "-O2"), "name"), undefined);
  assert.deepEqual(optimize(input, "-g", "--emit-module-names"), input);
});

test("every level folds a constant global into an offset", () => {
  const input = `(memory (export "m") 1) (global (export "g") i32 (i32.const 8)) (data (global.get 0) "a")`;
  for (const level of ["-O1", "-O2", "-Oz"]) assert.match(optimize(input, level, "-S").toString(), /\(data .*\(i32.const 8\)/);
});

test("compact imports are read in both forms, and written only if the input had them", () => {
  const withImports = (...entries) => moduleOf(section(TYPE, [1, 0x60, 0, 0]), section(IMPORT, [entries.length], ...entries.flat()));
  const entry = (from, ...parts) => [sized(from), ...parts.map((part) => (typeof part === "string" ? sized(part) : Buffer.from(part)))];
  const [FUNCTION, GLOBAL] = [[0, 0], [3, 0x7f, 0]];
  const groups = [entry("a", "", [0x7e], FUNCTION, [2], "f", "g"), entry("b", "", [0x7f, 2], "h", FUNCTION, "x", GLOBAL), entry("c", "", GLOBAL)];
  const compact = withImports(...groups);
  const plain = withImports(entry("a", "f", FUNCTION), entry("a", "g", FUNCTION), entry("b", "h", FUNCTION), entry("b", "x", GLOBAL), groups[2]);
  assert.deepEqual(optimize(compact, "-S"), optimize(plain, "-S"));
  assert.deepEqual(optimize(compact), compact);
  assert.deepEqual(optimize(plain, "--all-features"), plain);
  assert.deepEqual(optimize(withImports(entry("d", "", [0x7e], FUNCTION, [0]), entry("d", "", [0x7f, 0]), ...groups)), compact);

  const refuse = (input, pattern, ...args) => assertError(run([...args, "-q"], { input }), pattern);
  refuse(compact, /compact-imports/, "--mvp-features");
  refuse(withImports(entry("a", "f", [0x7f, 0])), /malformed import kind/);
  refuse(withImports(entry("a", "", [0x7f, 1], "", [0x7f, 0])), /malformed import kind/);
  refuse(withImports(entry("a", "", [0x7e, 0, 1, 0])), /unknown type/);
});
