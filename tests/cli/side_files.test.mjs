// Files other than the module: lists that come in, and symbol maps that go out.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NAMES, assertError, assertSuccess, emptyFolder, instantiate, namesOf, run, sample } from "./harness.mjs";

const EXPORTS = `(module (func (export "a")) (func (export "b")) (func (export "c")))`;

function withList(contents, ...args) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "list.txt"), contents);
  return run([...args, "-o", "-"], { input: EXPORTS, cwd });
}

test("a list may be in a file, however that was saved", () => {
  for (const contents of ["a,c", "a,c\r\n", "a\nc\n", "\ufeffa\r\n\r\nc\r\n\r\n"]) {
    for (const args of [["--remove-exports=@list.txt"], ["--remove-exports", "--pass-arg=remove-exports@@list.txt"]]) {
      assert.deepEqual(Object.keys(instantiate(assertSuccess(withList(contents, ...args)).stdout)), ["b"]);
    }
  }
});

test("a list that cannot be read is an error", () => {
  assertError(withList("a", "--remove-exports=@absent.txt"), /^absent.txt: error: cannot read/);
  assertError(withList(Buffer.from("\ufeffa", "utf16le"), "--remove-exports=@list.txt"), /'list.txt' is not text in UTF-8/);
});

test("a symbol map has the indices of the output", () => {
  const cwd = emptyFolder();
  const { stdout } = assertSuccess(run(["-O2", "--symbolmap=map.txt", "-g", "-o", "-"], { input: sample(), cwd }));
  const lines = namesOf(stdout, NAMES.functions).map((name, index) => `${index}:${name}\n`);
  assert.equal(readFileSync(join(cwd, "map.txt"), "utf8"), lines.join(""));
});

test("if one output cannot be written, none is", () => {
  const cwd = emptyFolder();
  assertError(run(["--symbolmap=absent/map", "-o", "out.wasm"], { input: sample(), cwd }), /^absent\/map: error: cannot write/);
  assertError(run(["--symbolmap=map", "-o", "absent/out.wasm"], { input: sample(), cwd }), /^absent\/out.wasm: error/);
  assert.deepEqual(readdirSync(cwd), []);
});
