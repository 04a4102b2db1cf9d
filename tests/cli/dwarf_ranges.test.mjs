// Ranges that make no sense, as other tools leave them. Each must give what a sound range does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodiesOf } from "../debuginfo/synthetic.mjs";
import { append, contentsOf, customSection, optimize, repeat, unsigned } from "./harness.mjs";

const moduleWith = (count) =>
  optimize(`(import "m" "f" (func $f (param i32)))
    ${repeat(count, (i) => `(func (export "f${i}") (param i32) ${"(nop) (call $f (local.get 0))".repeat(3)})`)}`);

const MODULE = moduleWith(4);
const [[START, SIZE], [NEXT], [THIRD], [LAST, LAST_SIZE]] = bodiesOf(MODULE);
const [END, INSIDE, TOMBSTONE] = [START + SIZE, START + 2, 2 ** 32 - 1];

const word = (value) => [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);
const withLength = (...parts) => [...word(parts.flat(Infinity).length), ...parts.flat(Infinity)];
const custom = (name, ...parts) => customSection(name, parts.flat(Infinity));

const TAGS = { unit: 0x11, function: 0x2e, scope: 0x0b, variable: 0x34 };
const IN_LOCAL = [0xed, 0, 0, 0x9f];

// Each gives an entry's attributes, their values, and the sections that those point into.
const pair = (start, end) => ({ attributes: [0x11, 0x01, 0x12, 0x06], values: [word(start), word(end - start)] });
const addresses = (start, end) => ({ attributes: [0x11, 0x01, 0x12, 0x01], values: [word(start), word(end)] });
const list = (attribute, name, ...entries) => ({ attributes: [attribute, 0x17], values: word(0), sections: [custom(name, entries)] });
const ranges = (start, end) => list(0x55, ".debug_ranges", word(start), word(end), word(0), word(0));
const lengths = (start, end) => ({ ...list(0x55, ".debug_rnglists", 7, word(start), unsigned((end - start) >>> 0), 0), version: 5 });
const locations = (start, end, expression = IN_LOCAL) =>
  list(0x02, ".debug_loc", word(start), word(end), word(expression.length).slice(0, 2), expression, word(0), word(0));
const locationLengths = (start, end) => ({
  ...list(0x02, ".debug_loclists", 8, word(start), unsigned((end - start) >>> 0), IN_LOCAL.length, IN_LOCAL, 0),
  version: 5,
});

// So many copies of one entry. Any but a unit is the child of a unit that has no attributes.
function describe(kind, { attributes, values, sections = [], version = 4 }, module = MODULE, count = 1) {
  const header = version === 5 ? [5, 0, 1, 4, word(0)] : [4, 0, word(0), 4];
  const units = kind === "unit" ? Array(count).fill(withLength(header, 2, values)) : withLength(header, 1, Array(count).fill([2, values]), 0);
  const abbreviations = [1, TAGS.unit, 1, 0, 0, 2, TAGS[kind], 0, attributes, 0, 0, 0];
  return append(module, custom(".debug_abbrev", abbreviations), custom(".debug_info", units), ...sections);
}

const rewrite = (input) => optimize(input, "-O2", "-g");
const LOST_ENDS = [0, 1, TOMBSTONE - 1, TOMBSTONE];

for (const [kind, forms] of [["scope", { pair, addresses, ranges, lengths }], ["variable", { locations, locationLengths }]]) {
  for (const [name, form] of Object.entries(forms)) {
    test(`a ${kind} with ${name} needs its end, and stays in its function`, () => {
      const outcome = (start, end) => rewrite(describe(kind, form(start, end)));
      const [empty, whole] = [outcome(INSIDE, INSIDE), outcome(INSIDE, END)];
      assert.notDeepEqual(whole, empty);
      for (const end of [...LOST_ENDS, INSIDE - 1]) assert.deepEqual(outcome(INSIDE, end), empty, `${end}`);
      for (const start of [0, TOMBSTONE - 1]) assert.deepEqual(outcome(start, THIRD), empty, `${start}`);
      for (const end of [NEXT + 4, 2 ** 30]) assert.deepEqual(outcome(INSIDE, end), whole, `${end}`);
    });
  }
}

test("a function or unit whose end is lost ends with its first function", () => {
  for (const [kind, form] of [["function", pair], ["function", lengths], ["unit", pair], ["unit", lengths]]) {
    const outcome = (end) => rewrite(describe(kind, form(START, end)));
    for (const end of LOST_ENDS) assert.deepEqual(outcome(end), outcome(END), `${kind} ${end}`);
    (kind === "unit" ? assert.notDeepEqual : assert.deepEqual)(outcome(LAST), outcome(END));
  }
  const table = (end) => custom(".debug_aranges", withLength(2, 0, word(0), 4, 0, word(0), word(START), word(end - START), word(0), word(0)));
  const listed = (end) => contentsOf(rewrite(append(describe("unit", pair(START, END)), table(end))), ".debug_aranges");
  assert.deepEqual(listed(0), listed(END));
  assert.notDeepEqual(listed(LAST), listed(END));
});

test("a sequence of lines that runs wild hides no other", () => {
  const header = [4, 0, withLength(1, 1, 1, 0xfb, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0)];
  const [ROW, FINISH] = [[3, 1, 1], [0, 1, 1]];
  const at = (address) => [0, 5, 2, word(address)];
  const step = (distance) => [2, unsigned(distance >>> 0)];
  const outcome = (...middle) =>
    rewrite(append(MODULE, custom(".debug_line", withLength(header, at(INSIDE), ROW, middle, FINISH, at(NEXT), ROW, at(LAST), ROW, step(LAST_SIZE), FINISH))));
  const sound = outcome(at(END));
  for (const end of [...LOST_ENDS, THIRD]) {
    assert.deepEqual(outcome(at(end)), sound, `to ${end}`);
    assert.deepEqual(outcome(step(end - INSIDE)), sound, `on to ${end}`);
  }
  for (const address of LOST_ENDS) assert.deepEqual(outcome(at(address), ROW, at(END)), sound, `a row at ${address}`);
  assert.notDeepEqual(outcome(at(END - 5), ROW, at(END)), sound);
});

test("the output stays in proportion, however many ranges cover everything", () => {
  const module = moduleWith(2000);
  const [[start]] = bodiesOf(module);
  for (const [kind, form] of [["unit", pair], ["function", ranges], ["scope", pair], ["variable", locations]]) {
    const input = describe(kind, form(start, 2 ** 30), module, 2000);
    const growth = rewrite(input).length / input.length;
    assert.ok(growth < 3, `${kind}: ${growth}`);
  }
});

test("and however many pieces repeat a long location", () => {
  // Each gains a call that has no origin, which splits the range.
  const module = optimize(`(memory 1) (func (export "f") (param i32) ${"(i32.store (local.get 0) (local.get 0))".repeat(2000)})`);
  const [[start, size]] = bodiesOf(module);
  const input = describe("variable", locations(start + 1, start + size, Array(30000).fill(0x96)), module);
  const { length } = contentsOf(optimize(input, "--instrument-memory", "-g"), ".debug_loc");
  assert.ok(30000 < length && length < 2 ** 20 + 9 * input.length, `${length}`);
});
