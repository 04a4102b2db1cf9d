// Custom sections: what passes through, what is renumbered and what is dropped.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CODE, FUNCTION, NAMES, TYPE, append, assertError, contentsOf, customSection, functionSections, moduleOf,
  nameSubsection, namesOf, optimize, run, sample, sectionKeys, sized,
} from "./harness.mjs";

const customKeys = (module) => sectionKeys(module).filter((key) => typeof key === "string");
const producers = customSection("producers", [0]);
const targetFeatures = customSection("target_features", [1], "+", sized("sign-ext"));

test("unknown sections pass through in place, repeats included", () => {
  const [types, functions, code] = functionSections([]);
  const unknown = (name) => customSection(name, `contents of ${name}`);
  const input = moduleOf(unknown("a"), types, unknown("b"), unknown(""), functions, code, unknown("b"));
  assert.deepEqual(sectionKeys(input), ["a", TYPE, "b", "", FUNCTION, CODE, "b"]);
  assert.deepEqual(optimize(input), input);
  assert.deepEqual(optimize(input, "-O2"), moduleOf(...["a", "b", "", "b"].map(unknown)));
});

test("dylink.0 stays first", () => {
  const dylink = customSection("dylink.0", [1], sized([16, 2, 0, 0]));
  const output = optimize(moduleOf(dylink, sample().subarray(8)), "-Oz", "-g");
  assert.deepEqual(output.subarray(0, 8 + dylink.length), moduleOf(dylink));
});

test("names are written only with -g, and never change the code", () => {
  const [without, named] = [optimize(sample(), "-O2"), optimize(sample(), "-O2", "-g")];
  assert.deepEqual([customKeys(without), customKeys(named)], [[], ["name"]]);
  assert.deepEqual(named.subarray(0, without.length), without);
});

test("names follow their entities to their new indices", () => {
  const text = `(import "env" "gone" (func $gone)) (import "env" "kept" (func $kept (param i32)))
    (global $dead i32 (i32.const 1)) (global $alive (mut i32) (i32.const 2))
    (func $unused) (func $main (export "main") (call $kept (global.get $alive)))`;
  const output = optimize(optimize(text, "-g"), "--remove-unused-module-elements", "-g");
  assert.deepEqual(namesOf(output, NAMES.functions), ["kept", "main"]);
  assert.deepEqual(namesOf(output, NAMES.globals), ["alive"]);
});

test("nothing that describes old code offsets is left stale", () => {
  const stale = [".debug_info", ".debug_line", "sourceMappingURL", "external_debug_info", "metadata.code.branch_hint"];
  const input = append(sample(), ...stale.map((name) => customSection(name, [0])), producers);
  assert.deepEqual(customKeys(optimize(input, "-O2")), ["producers"]);

  const notesOf = (...args) => run(["-O2", "-o", "-", ...args], { input }).stderr;
  assert.match(notesOf(), /^note: .*DWARF is dropped.*\nnote: the external debug file.*\nnote: the source map.*\n$/);
  assert.deepEqual([notesOf("-q"), notesOf("-g", "--strip-debug")], ["", ""]);
});

test("each strip pass drops its own sections and no other", () => {
  const input = append(optimize(sample()), customSection("mine"), producers, targetFeatures);
  assert.deepEqual(customKeys(optimize(input, "-O2")), ["mine", "producers", "target_features"]);
  assert.deepEqual(customKeys(optimize(input, "--strip-producers")), ["mine", "target_features"]);
  assert.deepEqual(customKeys(optimize(input, "--strip-target-features")), ["mine", "producers"]);
  const debugging = append(input, customSection(".debug_str", "x"));
  for (const pass of ["--strip-dwarf", "--strip-debug", "--strip"]) {
    assert.deepEqual(customKeys(optimize(debugging, pass)), ["mine", "producers", "target_features"]);
  }
  assert.deepEqual(contentsOf(optimize(input, "-O2"), "producers"), Buffer.from([0]));
});

test("--strip-debug -g keeps the names of functions, and not of locals", () => {
  assert.ok(nameSubsection(optimize(sample(), "--strip-dwarf", "-g"), NAMES.locals));
  const output = optimize(sample(), "--strip-debug", "-g");
  assert.equal(nameSubsection(output, NAMES.locals), undefined);
  assert.deepEqual(namesOf(output, NAMES.functions), namesOf(sample(), NAMES.functions));
});

test("a relocatable object file is refused with the reason", () => {
  assertError(run(["-O2"], { input: append(sample(), customSection("linking", [2])) }), /relocatable/);
});

test("the build id changes with the code, and only then", () => {
  const withId = (id, module = sample()) => append(module, customSection("build_id", id));
  const idAfter = (input, ...args) => contentsOf(optimize(input, ...args), "build_id");
  const id = sized("sixteen bytes ok");
  const renewed = idAfter(withId(id), "-O2");
  assert.deepEqual([renewed.length, renewed[0]], [17, 16]);
  assert.deepEqual(idAfter(withId(id), "-O2", "-g", "--jobs=3"), renewed);
  const others = [id, idAfter(withId(id), "--instrument-memory"), idAfter(withId(sized("sixteen bytes no")), "-O2")];
  for (const other of others) assert.notDeepEqual(other, renewed);

  for (const args of [[], ["--strip-debug"], ["--strip-producers", "-g"]]) assert.deepEqual(idAfter(withId(id), ...args), id);
  // Debug information that is kept elsewhere counts the padding in the code.
  const padded = moduleOf(...functionSections([0x41, 0x80, 0x00, 0x1a]));
  assert.deepEqual(optimize(withId(id, padded), "--strip-debug"), withId(id, padded));

  for (const odd of [Buffer.from("without a length"), sized("x"), Buffer.from([0x80])]) {
    assert.equal(idAfter(withId(odd), "-O2").length, odd.length);
    assert.notDeepEqual(idAfter(withId(odd), "-O2"), odd);
  }
  assert.deepEqual(idAfter(withId([0]), "-O2"), Buffer.from([0]));
});
