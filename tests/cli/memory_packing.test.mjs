// Memory packing on generated modules: they must do what they did, trap for trap and byte for byte.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CODE, DATA, EXPORT, FUNCTION, IMPORT, MEMORY, TYPE, contentsOf, countOf, instantiate,
  moduleOf, optimize, section, sized, unsigned,
} from "./harness.mjs";

const PAGE = 65536;
const DATA_COUNT = 12;
const ROUNDS = Number(process.env.ROUNDS ?? 150);
const pack = (module, ...args) => optimize(module, "--memory-packing", "--verify-each", ...args);

function generator(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  return { below, pick: (...choices) => choices[below(choices.length)] };
}

const signed = (value) => (value >= -64 && value < 64 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)]);
const i32 = (value) => [0x41, ...signed(value)];
const vector = (items) => Buffer.concat([unsigned(items.length), ...items].map((item) => Buffer.from(item)));
const active = (offset, bytes) => Buffer.concat([Buffer.from([0, ...offset, 0x0b]), sized(bytes)]);

function patchyBytes({ below, pick }) {
  const runs = Array.from({ length: below(9) }, () =>
    Array(below(pick(3, 12, 60, 200))).fill(pick(0, 0, 1 + below(255))));
  return runs.flat();
}

// Each function takes an address, and runs a few instructions on segments.
function generate(random) {
  const { below, pick } = random;
  const kind = pick("own", "own", "own64", "shared", "imported", "zeroed");
  const address = (value) => [kind === "own64" ? 0x42 : 0x41, ...signed(value)];
  const place = () => pick(below(300), below(300), below(9000), PAGE - below(400));
  const segments = Array.from({ length: 1 + below(5) }, () => {
    const bytes = patchyBytes(random);
    if (pick(true, false)) return { bytes, encoded: [1, ...sized(bytes)] };
    const start = pick(...Array(9).fill(Math.min(place(), PAGE - bytes.length)), place());
    const offset = below(12) === 0 && kind !== "own64" ? [0x23, 0] : address(start);
    return { bytes: [], encoded: active(offset, bytes) };
  });

  const instruction = () => {
    const index = below(segments.length);
    if (below(5) === 0) return [0xfc, 9, index];
    const size = segments[index].bytes.length;
    const start = pick(0, below(size + 1));
    const length = pick(size - start, size - start, below(size - start + 1), 0, size - start + below(2));
    const operand = (value) => (below(16) === 0 ? [...i32(value), 0x01] : i32(value));
    return [...pick([0x20, 0], address(place())), ...operand(start), ...operand(length), 0xfc, 8, index, 0];
  };
  const bodies = Array.from({ length: 1 + below(4) }, () =>
    sized(pick([0], [1, 2, 0x7d]), Array.from({ length: 1 + below(2) }, instruction).flat(), [0x0b]));

  const isImported = kind === "imported" || kind === "zeroed";
  const limits = { own64: [4, 1], shared: [3, 1, 1] }[kind] ?? [0, 1];
  const module = moduleOf(
    section(TYPE, [1, 0x60, 1, kind === "own64" ? 0x7e : 0x7f, 0]),
    section(IMPORT, vector([
      [...sized("env"), ...sized("base"), 3, 0x7f, 0],
      ...(isImported ? [[...sized("env"), ...sized("memory"), 2, ...limits]] : []),
    ])),
    section(FUNCTION, vector(bodies.map(() => [0]))),
    section(MEMORY, vector(isImported ? [] : [limits])),
    section(EXPORT, vector([[...sized("memory"), 2, 0], ...bodies.map((_, i) => [...sized(`${i}`), 0, i])])),
    section(DATA_COUNT, [segments.length]),
    section(CODE, vector(bodies)),
    section(DATA, vector(segments.map(({ encoded }) => encoded))),
  );
  const calls = Array.from({ length: 10 }, () => [below(bodies.length), pick(place(), place(), -below(200))]);
  return { kind, module, calls };
}

const traps = (action) => {
  try {
    action();
    return false;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    return true;
  }
};

// Whether each step traps, and the memory after it.
function observe(module, { kind, calls }) {
  let memory = new WebAssembly.Memory({ initial: 1 });
  const contents = () => Buffer.from(new Uint8Array(memory.buffer));
  new Uint8Array(memory.buffer).fill(kind === "imported" ? 0xab : 0);
  let exports;
  if (traps(() => (exports = instantiate(module, { env: { memory, base: 100 } })))) return [[true, contents()]];
  memory = exports.memory;
  return [[false, contents()], ...calls.map(([name, address]) => {
    new Uint8Array(memory.buffer).fill(0xee);
    return [traps(() => exports[name](kind === "own64" ? BigInt(address) : address)), contents()];
  })];
}

test("packing changes nothing but the size", () => {
  const supports64 = WebAssembly.validate(moduleOf(section(MEMORY, [1, 4, 1])));
  let saved = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const sample = generate(generator(Math.imul(seed, 0x9e3779b1)));
    if (sample.kind === "own64" && !supports64) continue;
    const flags = sample.kind === "zeroed" ? ["--zero-filled-memory"] : [];
    const packed = pack(sample.module, ...flags, ...(seed % 3 === 0 ? ["--memory-packing"] : []));
    const after = observe(packed, sample);
    observe(sample.module, sample).forEach(([trapped, contents], step) => {
      assert.equal(after[step][0], trapped, `the trap of seed ${seed}, step ${step}`);
      assert.ok(after[step][1].equals(contents), `the memory of seed ${seed}, step ${step}`);
    });
    assert.ok(packed.length <= sample.module.length, `seed ${seed} grew`);
    saved += sample.module.length - packed.length;
  }
  assert.ok(saved > 100 * ROUNDS);
});

const withData = (pages, segments) =>
  moduleOf(
    section(MEMORY, [1, 0, ...unsigned(pages)]),
    section(EXPORT, [1, ...sized("memory"), 2, 0]),
    section(DATA, vector(segments)),
  );

test("an active segment gets the shortest encoding that there is", () => {
  for (let seed = 1; seed <= 25; seed++) {
    const { below, pick } = generator(Math.imul(seed, 0x9e3779b1));
    const base = pick(0, 7900, 20000);
    const bytes = Array.from({ length: 12 }, () => [...Array(1 + below(pick(4, 130))).fill(1), ...Array(3 + below(7)).fill(0)]).flat();
    // least[end] is the cost of storing all that comes before `end`.
    const least = [0];
    for (let end = 1; end <= bytes.length; end++) {
      const costs = least.map((cost, start) => cost + 2 + i32(base + start).length + unsigned(end - start).length + end - start);
      least.push(Math.min(bytes[end - 1] === 0 ? least[end - 1] : Infinity, ...costs));
    }
    assert.equal(contentsOf(pack(withData(1, [active(i32(base), bytes)])), DATA).length, 1 + least.at(-1));
  }
});

test("the splits that save most are the ones within the engines' limit", () => {
  const [narrow, wide] = [16, 32];
  const bytes = Buffer.alloc(30000 * narrow + 99999 * wide + 1);
  for (let i = 0, at = 0; at < bytes.length; at += i++ < 30000 ? narrow : wide) bytes[at] = 1;
  const module = withData(100, [active(i32(1 << 20), bytes)]);
  const packed = pack(module);
  assert.equal(countOf(packed, DATA), 100000);
  assert.ok(packed.length < 30000 * narrow + 100000 * 9 + 100);
  const [before, after] = [module, packed].map((each) => Buffer.from(instantiate(each).memory.buffer));
  assert.ok(after.equals(before));
});

test("many unsorted neighbours become one segment", () => {
  const count = 90000;
  const slots = Array.from({ length: count }, (_, i) => (i * 7919) % count);
  const packed = pack(withData(3, slots.map((slot) => active(i32(2 * slot), [1 + (slot % 255)]))));
  assert.equal(countOf(packed, DATA), 1);
  const memory = new Uint8Array(instantiate(packed).memory.buffer);
  assert.ok(slots.every((slot) => memory[2 * slot] === 1 + (slot % 255) && memory[2 * slot + 1] === 0));
});

test("if traps never happen, an imported memory is as large as its segments need", () => {
  const zeros = "\\00".repeat(100);
  const program = (memory, offset = `i32.const ${PAGE - 50}`) => `(module ${memory} (data (${offset}) "${zeros}a${zeros}b${zeros}"))`;
  const imported = (limits) => `(import "env" "memory" (memory ${limits}))`;
  const isPacked = (text, ...args) => contentsOf(pack(text, ...args), DATA).length < 100;
  const both = ["-tnh", "--zero-filled-memory"];

  const memory = new WebAssembly.Memory({ initial: 2, maximum: 2 });
  instantiate(pack(program(imported("1 2")), ...both), { env: { memory } });
  const written = [...new Uint8Array(memory.buffer).entries()].filter(([, byte]) => byte !== 0);
  assert.deepEqual(written, [[PAGE + 50, 0x61], [PAGE + 151, 0x62]]);

  for (const limits of ["0", "1", "1 2"]) assert.ok(isPacked(program(imported(limits)), ...both), limits);
  assert.ok(isPacked(program(imported("1"), "i32.const -302"), ...both));
  assert.ok(isPacked(program(imported("i64 1"), `i64.const ${2 ** 32 - 50}`), ...both));

  for (const flag of both) assert.ok(!isPacked(program(imported("1")), flag), flag);
  // These fail in any memory, and go on failing.
  assert.ok(!isPacked(program("(memory 1 2)"), ...both));
  assert.ok(!isPacked(program(imported("1 1")), ...both));
  assert.ok(!isPacked(program(imported("1"), "i32.const -301"), ...both));
  assert.ok(!isPacked(program(imported("i64 1"), "i64.const -50"), ...both));
});

test("if traps never happen, a segment that may lie anywhere holds back no other memory", () => {
  const text = `(module (import "env" "base" (global i32)) (import "env" "memory" (memory 1)) (memory $own 1)
    (data (global.get 0) "a") (data (memory $own) (i32.const 0) "b${"\\00".repeat(100)}"))`;
  assert.ok(contentsOf(pack(text, "-tnh"), DATA).length < 100);
  assert.ok(contentsOf(pack(text), DATA).length > 100);
});
