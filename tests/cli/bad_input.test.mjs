// Bad input gets one message with its place, and exit status 1.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  EXPORT, HEADER, NAMES, TYPE, append, assertError, customSection, emptyFolder, functionSections, moduleOf,
  optimize, run, sample, section, sized,
} from "./harness.mjs";

function assertRefused(bytes, pattern, ...flags) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "in.wasm"), bytes);
  writeFileSync(join(cwd, "out.wasm"), "old");
  assertError(run(["in.wasm", "-O2", "-o", "out.wasm", ...flags], { cwd }), pattern);
  assert.equal(readFileSync(join(cwd, "out.wasm"), "utf8"), "old");
  assert.deepEqual(readdirSync(cwd).sort(), ["in.wasm", "out.wasm"]);
}

test("empty input", () => {
  assertRefused("", /^in\.wasm:0x0: error: the input is empty/);
  assertError(run(["-O2"]), /^<input>:0x0: error: the input is empty/);
});

test("input cut short anywhere", () => {
  const whole = optimize(sample(), "-Oz");
  for (let size = 1; size < whole.length; size++) {
    const input = whole.subarray(0, size);
    if (!WebAssembly.validate(input)) assertError(run(["-O2", "-o", "-"], { input }), /^<input>:0x[0-9a-f]+: error/);
  }
});

test("a wrong version and an unknown section", () => {
  assertRefused(Buffer.from("\0asm\x02\0\0\0"), /^in\.wasm:0x4: error: .*version/);
  assertRefused(moduleOf(section(99)), /^in\.wasm:0x8: error: .*section/);
});

test("a short file that claims a huge count", () => {
  assertRefused(moduleOf(section(TYPE, [0xff, 0xff, 0xff, 0xff, 0x0f])), /^in\.wasm:0x[0-9a-f]+: error/);
});

test("invalid code names its offset, function and cause, even under -n", () => {
  const getMissingLocal = [0x20, 7];
  const input = moduleOf(...functionSections([], [0x01, ...getMissingLocal, 0x1a]));
  const offset = input.indexOf(Buffer.from(getMissingLocal), HEADER.length).toString(16);
  const pattern = new RegExp(`^in\\.wasm:0x${offset}: error: in function 1: unknown local 7\n`);
  assertRefused(input, pattern);
  assertRefused(input, pattern, "-n");
});

test("an error in a function gives its name, made safe, unless the names are malformed", () => {
  const input = moduleOf(...functionSections([], [0x20, 7]));
  const named = (...entries) => append(input, customSection("name", [NAMES.functions], sized(...entries)));
  assertRefused(named([1, 1], sized("main")), /in function 1 \(main\): unknown local 7\n/);
  assertRefused(named([1, 1], sized("a\x1b[2J")), /^[ -~]*in function 1 \(a[ -~]*\n$/);
  assertRefused(named([1, 0], sized("other")), /in function 1: unknown local 7\n/);
  assertRefused(named([2, 1], sized("main")), /in function 1: unknown local 7\n/);
});

test("a name from the module cannot drive the terminal", () => {
  const entry = [sized("a\x1b[2J\n\u009b\u202e"), [0, 0]];
  const [types, functions, code] = functionSections([]);
  const input = moduleOf(types, functions, section(EXPORT, [2], ...entry, ...entry), code);
  assertRefused(input, /^[ -~]*duplicate export[ -~]*\n$/);
});
