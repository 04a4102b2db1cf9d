// Data filters: the download shrinks, the program finds the same data, and where it might not, the
// data stays plain.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { Random } from "../fuzz/generator/random.mjs";
import { DATA, START, contentsOf, emptyFolder, instantiate, optimize } from "./harness.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 25);
const DOWNLOAD = ["-Oz", "--optimize-for=download"];

const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
const brotli = (bytes) => brotliCompressSync(bytes, { params }).length;
const gzip = (bytes) => gzipSync(bytes, { level: 9 }).length;
const quoted = (bytes) => `"${Buffer.from(bytes).toString("hex").replace(/../g, "\\$&")}"`;
const filter = (module, ...args) => optimize(module, "--filter-data", ...args);
const isFiltered = (text, ...args) => !filter(text, ...args).equals(optimize(text, ...args));
const memoryOf = (module) => Buffer.from(instantiate(module).memory.buffer);

// Records whose fields each climb by a step, give or take `noise`.
function records(random, size, width, steps, noise = 2) {
  const values = steps.map(() => random.word());
  return Uint8Array.from({ length: size }, (_, i) => {
    const field = Math.floor(i / width) % steps.length;
    if (i % width === 0) values[field] += steps[field] + random.below(noise);
    return values[field] >>> (8 * (i % width));
  });
}

const TABLE = records(new Random(1), 4096, 4, [77, 1000]);
const SEGMENT = `(data (i32.const 1024) ${quoted(TABLE)})`;
const withMemory = (...fields) => `(module ${fields.join(" ")} (export "memory" (memory 0)))`;

function anyData(random, earlier) {
  const size = random.pick([40, 300, 2000, 2000, 9000, 30000]) + random.below(64);
  const steps = random.list(1, 9, () => random.pick([0, 1, -3, random.below(5000)]));
  const words = random.list(3, 90, () => random.list(2, 12, () => random.below(random.pick([4, 256]))));
  return random.pick([
    () => records(random, size, random.pick([1, 2, 4]), steps, random.pick([1, 2, 2, 30, 3000])),
    () => records(random, size, random.pick([1, 2, 4]), steps),
    () => Uint8Array.from({ length: size }, () => random.word()),
    () => Uint8Array.from(Array.from({ length: size >> 3 }, () => random.pick(words)).flat()),
    () => random.pick(earlier)?.subarray(random.below(30)) ?? new Uint8Array(size),
  ])();
}

test("any data comes out as it went in, and neither download grows", () => {
  let filtered = 0;
  for (let seed = 0; seed < ROUNDS; seed++) {
    const random = new Random(seed);
    const parts = [];
    for (let count = random.between(1, 7); count > 0; count--) parts.push(anyData(random, parts));
    const type = random.pick(["i32", "i32", "i64"]);
    let end = random.below(9);
    const segments = parts.map((bytes) => {
      const start = Math.max(0, end + random.pick([0, 0, 0, 5, 700, -20]));
      end = start + bytes.length;
      return `(data (${type}.const ${start}) ${quoted(bytes)})`;
    });
    const plain = optimize(withMemory(`(memory ${type} ${Math.ceil(end / 65536)})`, ...segments), "--memory-packing");
    const output = filter(plain);
    if (output.equals(plain)) continue;
    filtered++;
    assert.ok(memoryOf(output).equals(memoryOf(plain)), `seed ${seed}`);
    assert.ok(brotli(output) < brotli(plain) && gzip(output) < gzip(plain), `seed ${seed}`);
  }
  assert.ok(filtered > ROUNDS / 3, `only ${filtered} were filtered`);
});

test("only the download goal filters, and both checks agree with it", () => {
  const text = withMemory("(memory 1)", SEGMENT);
  assert.equal(contentsOf(optimize(text, "-Oz"), START), undefined);
  const output = optimize(text, ...DOWNLOAD, "--check", "--fuzz-exec", "--mvp-features", "--verify-each");
  assert.ok(brotli(output) < brotli(optimize(text, "-Oz")) / 2);
  assert.ok(memoryOf(output).equals(memoryOf(optimize(text))));
  assert.ok(memoryOf(optimize(output, ...DOWNLOAD, "--converge")).equals(memoryOf(output)));
});

test("the module's own start function, and what it calls, find the data restored", () => {
  const text = withMemory(
    `(import "env" "see" (func $see (param i32))) (memory 1) (start $start)`,
    `(func $start (call $see (i32.load (i32.const 3000))))`, SEGMENT);
  const seen = [];
  assert.ok(isFiltered(text));
  instantiate(filter(text), { env: { see: (value) => seen.push(value) } });
  assert.deepEqual(seen, [Buffer.from(TABLE).readInt32LE(3000 - 1024)]);
});

test("data stays plain where something could see it too early, or spoil it", () => {
  const imported = `(import "env" "memory" (memory 1))`;
  const base = `(import "env" "base" (global i32))`;
  const cases = {
    "a shared memory": ["(memory 1 1 shared)", SEGMENT],
    "an imported memory": [imported, SEGMENT],
    "a segment that traps": ["(memory 1)", SEGMENT, `(data (i32.const 65536) "x")`],
    "a segment anywhere": [base, "(memory 1)", SEGMENT, `(data (global.get 0) "x")`],
    "elements that may trap": [base, "(memory 1) (table 1 funcref) (func) (elem (global.get 0) 0)", SEGMENT],
    "overlapping segments": ["(memory 1)", SEGMENT, `(data (i32.const 2000) "x")`],
    "no zeros to work in": ["(memory 4200 (pagesize 1))", `(data (i32.const 50) ${quoted(TABLE)})`],
    "coverage data": ["(memory 1)", SEGMENT.replace("data", "data $__llvm_covmap")],
    "Emscripten's scripts": ["(memory 1)", SEGMENT, `(global (export "__start_em_asm") i32 (i32.const 1030))`],
    "too small a gain": ["(memory 1)", `(data (i32.const 0) ${quoted(TABLE.subarray(0, 800))})`],
  };
  for (const [name, fields] of Object.entries(cases)) assert.ok(!isFiltered(withMemory(...fields)), name);
  assert.ok(isFiltered(withMemory(imported, SEGMENT), "--zero-filled-memory"));
  assert.ok(!isFiltered(withMemory(imported, imported, SEGMENT), "--zero-filled-memory"));
  assert.ok(!isFiltered(withMemory("(memory 1)", SEGMENT), "--pass-arg=filter-data-limit@4000"));
});

test("Emscripten's scripts stay readable after the data that is filtered", () => {
  const script = `(global (export "__em_js__f") i32 (i32.const 5120))`;
  const output = filter(withMemory("(memory 1)", script, `(data (i32.const 1024) ${quoted(TABLE)} ${quoted(TABLE.toReversed())})`));
  assert.ok(!contentsOf(output, DATA).includes(TABLE) && contentsOf(output, DATA).includes(TABLE.toReversed()));
});

test("a pass that takes the data out of the module gets it plain", () => {
  const file = join(emptyFolder(), "image");
  optimize(withMemory("(memory 1)", SEGMENT), ...DOWNLOAD, `--separate-data-segments=${file}`,
    "--pass-arg=separate-data-segments-global-base@1024");
  assert.deepEqual(new Uint8Array(readFileSync(file)), TABLE);
});

// `get(i)` spoils the array that it reads, which no later call may notice.
function arrayModule({ element = "(mut i32)", count = 1024, offset = 0, more = "" }) {
  const get = /8|16/.test(element) ? "array.get_u" : "array.get";
  const type = element.match(/[if]64|f32/)?.[0] ?? "i32";
  const spoil = element.includes("mut") ? `(array.set $a (local.get $it) (local.get 0) (${type}.const 1))` : "";
  return `(module (type $a (array ${element})) (data $first "unrelated") (data $d ${quoted(TABLE)})
    (func (export "get") (param i32) (result ${type}) (local $it (ref $a))
      (${get} $a (local.tee $it (array.new_data $a $d (i32.const ${offset}) (i32.const ${count}))) (local.get 0))
      ${spoil})
    ${more})`;
}

test("constant arrays are made afresh, with the same elements", () => {
  for (const [element, size] of [["i8", 1], ["i16", 2], ["i32", 4], ["i64", 8]]) {
    const count = TABLE.length / size - 3;
    const text = arrayModule({ element: `(mut ${element})`, count, offset: 2 * size });
    const [plain, output] = [optimize(text), filter(text, "--check")];
    assert.ok(brotli(output) < brotli(plain) / 2 && gzip(output) < gzip(plain) / 2);
    const [before, after] = [plain, output].map((module) => instantiate(module).get);
    for (let i = 0; i < 2 * count; i++) assert.equal(after(i % count), before(i % count));
    assert.throws(() => after(count), WebAssembly.RuntimeError);
  }
});

test("a segment stays plain unless a pool can serve every use", () => {
  const use = (code) => ({ more: `(type $b (array (mut i16))) (memory 1) (func (export "use") (param i32) ${code})` });
  const cases = {
    "immutable elements": { element: "i32" },
    "floats": { element: "(mut f32)" },
    "an odd offset": { offset: 1, count: 1000 },
    "a range that traps": { offset: 4 },
    "a drop": use("(data.drop $d)"),
    "an unknown range": use("(drop (array.new_data $a $d (local.get 0) (i32.const 1)))"),
    "another type": use("(drop (array.new_data $b $d (i32.const 0) (i32.const 1)))"),
    "a copy to memory": use("(memory.init $d (local.get 0) (i32.const 0) (i32.const 1))"),
  };
  assert.ok(isFiltered(arrayModule(use("(drop (array.new_data $a $d (i32.const 8) (i32.const 0)))"))));
  for (const [name, shape] of Object.entries(cases)) assert.ok(!isFiltered(arrayModule(shape)), name);
});
