// The figures of a report, against the bytes that they describe.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  CODE, NAMES, append, assertError, assertSuccess, contentsOf, customSection, emptyFolder, namesOf, optimize, readSized,
  readUnsigned, run, sample, section, shell,
} from "../cli/harness.mjs";
import { HOSTILE_NAMES, moduleNaming, reportOn } from "./fixtures.mjs";

const input = optimize(`(module
  (import "host" "unused" (func $unused))
  (import "host" "log" (func $log (param i32)))
  (func $dead (call $unused))
  (func $inlined (result i32) (i32.add (i32.const 1) (i32.const 2)))
  (func $main (export "main") (call $log (call $inlined)) (call $busy) (call $busy) (call $busy))
  (func $busy (loop $again ${"(call $log (i32.const 7))".repeat(40)} (br $again)))
  (func (export "only_exported") (nop)))`, "-g");

function bodySizes(module) {
  const sizes = [];
  for (let [, rest] = readUnsigned(contentsOf(module, CODE)); rest.length > 0; rest = readSized(rest)[1]) {
    sizes.push(rest.length - readSized(rest)[1].length);
  }
  return sizes;
}

const total = (rows, side) => rows.reduce((sum, row) => sum + row[side], 0);

function checkFigures(report, before, after) {
  for (const [module, file, side] of [[before, "input", "before"], [after, "output", "after"]]) {
    assert.equal(report[file].size, module.length);
    assert.equal(total(report.sections, side), module.length - 8);
    const index = `${file}_index`;
    const rows = report.functions.filter((row) => index in row).sort((a, b) => a[index] - b[index]);
    assert.deepEqual(rows.map((row) => row[side]), bodySizes(module));
    const names = namesOf(module, NAMES.functions);
    for (const row of rows) assert.equal(row.name, names[row[index]] ?? row.name);
  }
}

for (const args of [[], ["-O2"], ["-Oz", "-g"], ["-O3", "-g", "--converge"], ["--strip-debug"], ["--fpcast-emu", "-g"]]) {
  test(`every byte is counted, and the module is as without a report: ${args.join(" ")}`, () => {
    const { output, text } = reportOn(input, "json", ...args);
    checkFigures(JSON.parse(text), input, output);
    assert.deepEqual(output, optimize(input, ...args));
  });
}

test("a function is followed through removal and renumbering", () => {
  const { functions } = JSON.parse(reportOn(input, "json", "-O2").text);
  assert.deepEqual(functions.map((row) => [row.name, row.input_index, row.after > 0]), [
    ["dead", 2, false], ["inlined", 3, false], ["main", 4, true], ["busy", 5, true], ["only_exported", 6, true],
  ]);
});

test("a function that a pass adds has no size before", () => {
  const { functions } = JSON.parse(reportOn(input, "json", "--asyncify").text);
  const added = functions.find((row) => row.name === "asyncify_start_unwind");
  assert.deepEqual([added.before, "input_index" in added, added.after > 0], [0, false, true]);
});

test("text counts as its binary form, but for the size of an input file", () => {
  const text = optimize(input, "-S");
  const report = JSON.parse(reportOn(text, "json", "-S").text);
  assert.equal(report.input.size, text.length);
  assert.deepEqual(report.functions.map((row) => row.after), bodySizes(input));
});

test("sections of one name are one row, and a custom one is never a standard one", () => {
  const module = append(sample(), customSection("code", "ab"), customSection("code", "c"), customSection(""));
  const { sections } = JSON.parse(reportOn(module, "json").text);
  assert.deepEqual(sections.filter((row) => row.name === "code").map((row) => row.custom), [false, true]);
  assert.deepEqual(sections.slice(-2).map((row) => [row.name, row.before]), [["code", 17], ["", 3]]);
});

test("a component's modules are counted together", () => {
  const component = Buffer.concat([Buffer.from("\0asm\x0d\0\x01\0", "latin1"), section(1, input), section(1, sample())]);
  const { output, text } = reportOn(component, "json", "-O2");
  const report = JSON.parse(text);
  assert.equal(report.output.size, output.length);
  assert.equal(total(report.sections, "before"), input.length + sample().length - 16);
  assert.deepEqual(report.functions.filter((row) => row.module === 1).map((row) => row.before), bodySizes(sample()));
});

test("names stay text, in printable ASCII", () => {
  const { text } = reportOn(moduleNaming(HOSTILE_NAMES), "json");
  assert.doesNotMatch(text, /[^\n -~]|</);
  assert.deepEqual(JSON.parse(text).functions.map((row) => row.name), HOSTILE_NAMES);
});

test("the page holds the same figures, and names no other file", () => {
  const page = reportOn(input, "html").text;
  assert.ok(page.includes(`type="application/json">\n${reportOn(input, "json").text}</script>`));
  assert.doesNotMatch(page, /\b(src|href)=|url\(|@import|https?:|\{\{\w+\./);
});

test("bytes that are not UTF-8 never reach the report", () => {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "in.wasm"), moduleNaming([Buffer.from([0x61, 0xff, 0xed, 0xa0, 0x80])]));
  assertSuccess(shell(`cp in.wasm $'a\\xff\\xc3.wasm' && "$0" -q $'a\\xff\\xc3.wasm' --report=r.json`, { cwd }));
  const report = JSON.parse(readFileSync(join(cwd, "r.json")));
  assert.equal(report.input.path, "a\ufffd\ufffd.wasm");
  assert.equal(report.functions[0].name, "f0"); // The name section is malformed, so the export serves.
});

test("a report is result enough, and a failed run leaves none", () => {
  const cwd = emptyFolder();
  assertError(run(["--report=r.txt"], { input, cwd }), /ends in \.html or \.json, not 'r\.txt'/);
  assertError(run(["-q", "--report=r.json"], { input: input.subarray(0, 30), cwd }), /error/);
  assert.deepEqual(readdirSync(cwd), []);
  assert.equal(assertSuccess(run(["-O2", "--report=r.json"], { input, cwd })).stderr, "");
  assert.deepEqual(readdirSync(cwd), ["r.json"]);
});
