// Source maps, and source locations in text.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { locator, trapOffsets } from "../debuginfo/maps.mjs";
import { append, assertSuccess, contentsOf, customSection, emptyFolder, instantiate, optimize, run, sized } from "./harness.mjs";

const TEXT = `(module
  (func $unused (result i32)
    ;;@ dead.c:1:1
    (i32.const 1))
  (func $divide (param i32 i32) (result i32)
    ;;@ C:\\lib\\é.c:10:3:divide
    (i32.div_u (local.get 0) (local.get 1)))
  (func $bare (export "bare") (param i32) (result i32)
    (i32.rem_u (i32.const 7) (local.get 0)))
  ;;@ main.c:19:0
  (func $run (export "run") (param i32) (result i32)
    ;;@ main.c:20:5
    (i32.add
      (call $divide (i32.const 100) (local.get 0))
      ;;@
      (i32.div_s (i32.const 9) (i32.sub (local.get 0) (i32.const 1))))))`;
const DIVISION = "C:\\lib\\é.c:10:3:divide";

// Runs in a new folder, where the map is read from and written to "map".
function optimizeWithMap({ module, map }, ...args) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "module"), module);
  if (map !== undefined) writeFileSync(join(cwd, "map"), map);
  const result = run(["module", "-o", "module", ...(map === undefined ? [] : ["-ism", "map"]), "-osm", "map", ...args], { cwd });
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name)) : undefined);
  return { ...result, module: read("module"), map: read("map") };
}

const assembled = assertSuccess(optimizeWithMap({ module: TEXT }, "-g"));
const trace = ({ module, map }, name, argument) => trapOffsets(() => instantiate(module)[name](argument)).map(locator(map));

test("comments give the locations of text", () => {
  assert.deepEqual(trace(assembled, "run", 0), [DIVISION, "main.c:20:5"]);
  const saved = optimizeWithMap({ module: `\ufeff${TEXT.replaceAll("\n", " \r\n")}` }, "-g");
  assert.deepEqual(saved.map, assembled.map);
  const hidden = optimizeWithMap({ module: '(func (;\n;;@ a.c:1:1\n;) (nop)\n;;@ no location\n(nop)) (data ";;@ b.c:1:1")' });
  assert.deepEqual(JSON.parse(hidden.map), { version: 3, sources: [], names: [], mappings: "" });
});

test("inlined code keeps its own location, and code with none gets none", () => {
  for (const args of [[], ["-O1"], ["-O2"], ["-Oz", "--converge"], ["--signext-lowering", "--roundtrip"]]) {
    const result = assertSuccess(optimizeWithMap(assembled, ...args));
    assert.equal(trace(result, "run", 0)[0], DIVISION);
    assert.deepEqual([trace(result, "run", 1), trace(result, "bare", 0)], [[undefined], [undefined]]);
  }
  assert.deepEqual(trace(optimizeWithMap(assembled, "-O2"), "run", 0), [DIVISION]);
});

test("a trap that is known in advance has the location of what would have trapped", () => {
  for (const trap of [
    "(i32.div_u (local.get 0) (i32.const 0))",
    "(call_indirect (result i32) (i32.const 0))",
    "(struct.get $a 0 (global.get $none))",
    "(ref.is_null (ref.cast (ref $a) (struct.new $b)))",
  ]) {
    const module = `(type $a (struct (field i32))) (type $b (struct)) (table 1 funcref) (global $none (mut (ref null $a)) (ref.null none))
      (func (export "run") (param i32) (result i32)\n;;@ a.c:1:0\n(i32.add (local.get 0)\n;;@ a.c:2:0\n${trap}))`;
    assert.deepEqual(trace(optimizeWithMap({ module }, "-O3", "--closed-world"), "run", 1), ["a.c:2:0"], trap);
  }
});

test("merged and outlined code has the location of one original, and its call that of its own", () => {
  const steps = (constant) => `(i32.div_u (i32.xor (i32.mul (i32.add (i32.rotl (local.get 0) (i32.const 0x12345678)) (i32.const 0x23456789))
    (i32.const ${constant})) (i32.const 0x3456789a)) (local.get 0))`;
  const module = (body) => [0, 1, 2, 3].map((i) => `;;@ f.c:${i + 1}:0\n(func (export "${i}") (param i32) (result i32) ${body(i)})`).join("\n");
  const merged = optimizeWithMap({ module: module((i) => steps(1000 + i)) }, "--merge-similar-functions");
  assert.match(trace(merged, "2", 0).join(), /^f.c:\d:0,f.c:3:0$/);
  const outlined = optimizeWithMap({ module: module((i) => `(i32.add ${steps(1000)} (i32.const ${i}))`) }, "--outlining");
  assert.match(trace(outlined, "2", 0).join(), /^f.c:\d:0,f.c:3:0$/);
});

test("asking for a map never changes the code", () => {
  for (const args of [[], ["-O2"], ["-Oz"]]) {
    assert.deepEqual(optimizeWithMap(assembled, ...args).module, optimize(assembled.module, ...args));
  }
});

test("text output shows the locations, and gives them back", () => {
  const text = optimizeWithMap(assembled, "-S").module;
  assert.match(text.toString(), /;;@ main.c:19:0\n {2}\(func \$run.*\n {4};;@ main.c:20:5\n {4}\(i32.add/);
  assert.deepEqual(optimizeWithMap({ module: text }, "-g").map, assembled.map);
  assert.match(optimizeWithMap(assembled, "-O2", "--print").stdout.toString(), /;;@ C:\\lib\\é.c:10:3:divide\n +\(i32.div_u/);

  const map = JSON.stringify({ ...JSON.parse(assembled.map), sources: ["", "\n(func)\u001b", ""] });
  assert.match(optimizeWithMap({ ...assembled, map }, "-S").module.toString(), /;;@ \?\(func\)\?:10:3:divide\n/);
});

test("the other members of a map stay, however it was saved", () => {
  const extra = { file: "m.wasm", sourceRoot: "/src", sourcesContent: ['"\n\u{1f600}', null, ""], x_more: [{ a: -1.5e3 }] };
  const map = { ...JSON.parse(assembled.map), ...extra };
  const saved = `\ufeff${JSON.stringify(map, null, 2).replaceAll("\n", "\r\n").replaceAll("/", "\\/")}\r\n`;
  assert.deepEqual(JSON.parse(optimizeWithMap({ ...assembled, map: saved }).map), map);
});

test("the address of the map is set, kept or dropped with the map", () => {
  const address = (module) => contentsOf(module, "sourceMappingURL");
  const module = append(assembled.module, customSection("sourceMappingURL", sized("old")));
  assert.deepEqual(address(optimizeWithMap(assembled, "-O2", "-osu", "new").module), sized("new"));
  assert.deepEqual(address(optimizeWithMap({ ...assembled, module }, "-O2", "--output-source-map-url=new").module), sized("new"));
  assert.deepEqual(address(optimizeWithMap({ ...assembled, module }, "-O2").module), sized("old"));
  assert.equal(address(optimize(module, "-O2")), undefined);
  assert.equal(JSON.parse(optimizeWithMap(assembled, "--strip-debug").map).mappings, "");
});

test("a broken map is one error with its place, and both files stay", () => {
  const mapWith = (mappings) => `{"version":3,"sources":["a"],"names":[],\n"mappings":"${mappings}"}`;
  for (const [map, message] of [
    ["", /^map:1:1: error: malformed JSON: expected '\{', but the file ends/],
    [mapWith("AAAA").slice(0, -3), /^map:2:16: error: .*the end of a string/],
    [`${mapWith("")}}`, /there is more after/],
    [Buffer.from(`\ufeff${mapWith("")}`, "utf16le"), /UTF-16/],
    [mapWith("").replace("3", "2"), /^map:1:12: error: .*must be 3/],
    ['{"version":3}', /^map: error: .*no "mappings"/],
    ['{"version":3,"sections":[]}', /"sections" is not supported/],
    [`{"x":${"[".repeat(100000)}`, /expected a value/],
    [mapWith("AAAA,A*"), /^map:2:18: error: .*not base 64/],
    [mapWith("AA"), /cut short/],
    [mapWith("AAAg"), /cut short/],
    [mapWith("AAAAAA"), /too long/],
    [mapWith("D"), /out of range/],
    [mapWith("ACAA"), /"sources" does not have/],
    [mapWith("AAAAA"), /"names" does not have/],
    [mapWith("AAAA;AAAA"), /second line/],
  ]) {
    const result = optimizeWithMap({ ...assembled, map }, "-O2");
    assert.match(result.stderr, message);
    assert.deepEqual([result.status, result.module, result.map], [1, assembled.module, Buffer.from(map)]);
  }
});
