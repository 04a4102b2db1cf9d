// The order of functions, and the choice between the two sizes.
import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { DATA, FUNCTION, NAMES, assertError, countOf, instantiate, namesOf, optimize, repeat, run } from "./harness.mjs";

// Code that resembles nothing but itself, and so does not compress.
const noise = (seed, length) =>
  repeat(length, (i) => `i32.const ${Math.imul(seed * 1000 + i + 1, 0x9e3779b1) >> 2} i32.xor`);

const makeFunction = (name, code) => `(func $${name} (export "${name}") (param i32) (result i32) local.get 0 ${code})`;

// Two halves, each larger than gzip's window, with a twin of each function in the other half.
const twins = ["a", "b"].map((half) => repeat(60, (i) => makeFunction(`${half}${i}`, noise(i, 100)))).join("\n");

test("similar functions become neighbours", () => {
  const output = optimize(twins, "--reorder-functions", "-g");
  const names = namesOf(output, NAMES.functions);
  for (let i = 0; i < 60; i++) assert.equal(Math.abs(names.indexOf(`a${i}`) - names.indexOf(`b${i}`)), 1);
  assert.ok(gzipSync(output).length < 0.7 * gzipSync(optimize(twins, "-g")).length);
  assert.equal(instantiate(output).b7(1), instantiate(optimize(twins)).b7(1));
});

test("for a download, a function does not move for the sake of a short index", () => {
  const text = `${repeat(200, (i) => `(func $f${i})`)} (func $caller ${repeat(9, () => "call $f199")})`;
  const placeFor = (goal) =>
    namesOf(optimize(text, "--reorder-functions", `--optimize-for=${goal}`, "-g"), NAMES.functions).indexOf("f199");
  assert.equal(placeFor("size"), 127);
  assert.equal(placeFor("download"), 199);
});

test("for a download, short runs of zeros and large callees stay as they are", () => {
  const text = `(memory (export "memory") 1) (data (i32.const 0) "a${"\\00".repeat(20)}b${"\\00".repeat(300)}c")
    (func $callee (param i32) (result i32) local.get 0 ${repeat(200, () => "i32.load")})
    ${makeFunction("caller", "call $callee i32.clz")}`;
  const countsFor = (goal) => [DATA, FUNCTION].map((id) => countOf(optimize(text, "-Os", `--optimize-for=${goal}`), id));
  assert.deepEqual(countsFor("size"), [3, 1]);
  assert.deepEqual(countsFor("download"), [2, 2]);
});

test("a few zeros stay inside a segment, unless the module is mostly data", () => {
  const data = `(memory (export "memory") 1) (data (i32.const 0) "${"a".repeat(40)}${"\\00".repeat(10)}b")`;
  const code = makeFunction("f", repeat(20, () => "i32.load"));
  assert.equal(countOf(optimize(`${data} ${code}`, "-O2"), DATA), 1);
  assert.equal(countOf(optimize(data, "-O2"), DATA), 2);
});

test("sharing code gives the same bytes on any number of threads", () => {
  const text = repeat(400, (i) => makeFunction(`f${i}`, `${noise(i % 7, 9)} ${noise(i % 150, 2 + (i % 5))} ${noise(i % 3, 8)}`));
  const passes = ["--outlining", "--merge-similar-functions", "--reorder-functions"];
  const output = optimize(text, ...passes, "-j", "1");
  assert.ok(output.length < optimize(text).length / 2);
  assert.deepEqual(optimize(text, ...passes, "-j", "5"), output);
  assert.equal(instantiate(output).f321(1), instantiate(optimize(text)).f321(1));
});

test("an unknown goal is an error", () => {
  assertError(run(["--optimize-for=speed"], { input: "(module)" }), /takes size or download, not 'speed'/);
});
