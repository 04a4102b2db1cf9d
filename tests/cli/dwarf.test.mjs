// DWARF, as far as it can be checked without LLVM's tools: tests/debuginfo has the rest.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fixture } from "../debuginfo/compile.mjs";
import { trapOffsets } from "../debuginfo/maps.mjs";
import { withDwarf } from "../debuginfo/synthetic.mjs";
import { CODE, append, assertError, assertSuccess, contentsOf, customSection, instantiate, optimize, readUnsigned, run, sectionKeys } from "./harness.mjs";

// The line of an address, from a section with one table, whose special opcodes are LLVM's.
function lineAt(table, wanted) {
  const header = table.readUInt16LE(4) === 5 ? 8 : 6;
  let rest = table.subarray(header + 4 + table.readUInt32LE(header));
  const number = (isSigned) => {
    const [value, after] = readUnsigned(rest);
    const limit = 2 ** (7 * (rest.length - after.length));
    rest = after;
    return isSigned && value >= limit / 2 ? value - limit : value;
  };
  for (let [address, line, row] = [0, 1]; rest.length > 0; ) {
    const [opcode, extended] = [rest[0], rest[0] === 0 && rest[2]];
    if (extended === 2) address = rest.readUInt32LE(3);
    rest = rest.subarray(opcode === 0 ? 2 + rest[1] : 1);
    if (opcode === 2) address += number();
    if (opcode === 3) line += number(true);
    if (opcode === 4 || opcode === 5) number();
    if (opcode === 8) address += 17;
    if (opcode >= 13) [address, line] = [address + Math.floor((opcode - 13) / 14), line - 5 + ((opcode - 13) % 14)];
    if (opcode !== 1 && opcode < 13 && extended !== 1) continue;
    if (row?.address <= wanted && wanted < address) return row.line;
    [row, line] = extended === 1 ? [undefined, 1] : [{ address, line }, line];
  }
  return undefined;
}

function linesOfTrap(module) {
  const base = contentsOf(module, CODE).byteOffset - module.byteOffset;
  return trapOffsets(() => instantiate(module).run(5)).map((offset) => lineAt(contentsOf(module, ".debug_line"), offset - base));
}

const debugKeys = (module) => sectionKeys(module).filter((key) => String(key).startsWith(".debug"));

for (const version of [4, 5]) {
  const input = readFileSync(fixture(version));

  test(`DWARF ${version}: a trap has the lines that it had, however often the code changes`, () => {
    assert.deepEqual(linesOfTrap(input), [14, 19, 40]);
    const output = optimize(input, "-O2", "-g");
    assert.ok(contentsOf(output, CODE).length < contentsOf(input, CODE).length);
    assert.deepEqual(debugKeys(output), debugKeys(input));
    for (const module of [output, optimize(output, "-Oz", "-g", "--converge")]) assert.deepEqual(linesOfTrap(module), [14, 19, 40]);
    assert.deepEqual(optimize(input, "-O2", "-g", "--jobs=3"), output);
  });

  test(`DWARF ${version}: code that nothing touches is copied, and its DWARF too`, () => {
    const output = optimize(input, "--strip-producers", "-g");
    for (const key of [CODE, ...debugKeys(input)]) assert.deepEqual(contentsOf(output, key), contentsOf(input, key));
  });

  test(`DWARF ${version}: without -g, or once stripped, it costs the code nothing`, () => {
    const best = contentsOf(optimize(optimize(input, "--strip-dwarf"), "-O2"), CODE);
    for (const args of [["-O2"], ["-O2", "-g", "--strip-dwarf"]]) {
      const output = optimize(input, ...args);
      assert.deepEqual([debugKeys(output), contentsOf(output, CODE)], [[], best]);
    }
  });
}

test("a location follows its local, or is empty", () => {
  const input = withDwarf(optimize(`(import "m" "f" (func $f (param i64))) (func $dead)
    (func (export "run") (local f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 f32 i64)
      (local.set 14 (i64.const 5)) (call $f (local.get 14)))`));
  const [before, after] = [input, optimize(input, "-O2", "-g")].map((module) => contentsOf(module, ".debug_info"));
  const last = (info, index) => info.lastIndexOf(Buffer.from([3, 4, 0xed, 0, index, 0x9f]));
  const text = optimize(optimize(input, "-O2", "-g"), "--strip-dwarf", "-S").toString();
  const [, local] = text.match(/\(local.tee (\d+) \(i64.const 5\)\)/);
  assert.equal(last(after, Number(local)), last(before, 14));
  assert.deepEqual([...after.subarray(12, 21)], [2, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0], "a removed function has a tombstone");

  const named = assertSuccess(run(["--dae", "-g", "--roundtrip", "-o", "-"], { input }));
  assert.match(named.stderr, /^warning: DWARF cannot follow local variables through --dae/);
  assert.deepEqual([...contentsOf(named.stdout, ".debug_info").subarray(last(before, 14)).subarray(0, 6)], [3, 0x80, 0x80, 0x80, 0x80, 0]);
});

test("DWARF that cannot be parsed is an error only if it must change", () => {
  const module = optimize('(func (export "f") (nop))');
  const unit = (...bytes) => customSection(".debug_info", [bytes.length, 0, 0, 0, ...bytes]);
  const abbreviations = customSection(".debug_abbrev", [1, 0x11, 0, 0x55, 0x17, 0, 0, 0]);
  for (const [section, message] of [
    [unit(6, 0), /^<input>:0x[\da-f]+: error: cannot update the DWARF: version 6 .*--strip-dwarf/],
    [unit(5, 0, 4, 4, 0, 0, 0, 0), /it is split/],
    [unit(4, 0, 0, 0, 0, 0, 4, 2), /no abbreviation 2/],
    [unit(4, 0, 0, 0, 0, 0, 4, 1, 9, 0, 0, 0), /outside .debug_ranges/],
    [customSection(".debug_line", [9, 0, 0, 0]), /unexpected end/],
  ]) {
    const input = append(module, abbreviations, section);
    assertError(run(["-O2", "-g", "-o", "-"], { input }), message);
    assert.deepEqual(optimize(input, "--strip-producers", "-g"), input);
    assertSuccess(run(["-O2", "-g", "--strip-dwarf", "-o", "-"], { input }));
  }
});
