// What is particular to files on Windows, under wine. $WINDOWS_FOLDER holds hold.exe and the program.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, run } from "../cli/harness.mjs";
import { expected, input, workspace } from "../cli/workspace.mjs";

const onDrive = (path) => `Z:${path.replaceAll("/", "\\")}`;
const executable = (name) => onDrive(join(process.env.WINDOWS_FOLDER, name));

test("paths are Unicode, in either style", () => {
  const { path, read, list } = workspace();
  fs.renameSync(path("in.wasm"), path("入力 🦀.wasm"));
  for (const output of ["出力 ü.wasm", ".\\出力 ü.wasm", onDrive(path("出力 ü.wasm")), `\\\\?\\${onDrive(path("出力 ü.wasm"))}`]) {
    assertSuccess(run(["入力 🦀.wasm", "-O2", "-o", output], { cwd: path(".") }));
    assert.ok(read("出力 ü.wasm").equals(expected), output);
    fs.writeFileSync(path("出力 ü.wasm"), "old");
  }
  assert.deepEqual(list(), ["入力 🦀.wasm", "出力 ü.wasm"]);
});

test("other arguments are Unicode too", () => {
  const text = '(func (export "残る") (export "消える"))';
  const { stdout } = assertSuccess(run(["--remove-exports=消える", "-o", "-"], { input: text }));
  assert.deepEqual(WebAssembly.Module.exports(new WebAssembly.Module(stdout)).map(({ name }) => name), ["残る"]);
});

test("a path may be longer than MAX_PATH", () => {
  const { path, read } = workspace();
  const folder = join(...Array(6).fill("長".repeat(60)));
  fs.mkdirSync(path(folder), { recursive: true });
  assertSuccess(run(["in.wasm", "-o", `${folder}/a`], { cwd: path(".") }));
  assertSuccess(run([`${folder}/a`, "-O2", "-o", `${folder}/a`], { cwd: path(".") }));
  assert.ok(read(`${folder}/a`).equals(expected));
});

test("whoever holds the output open reads the new module", () => {
  for (const old of [Buffer.alloc(0), Buffer.alloc(1_000_000, "y"), input]) {
    const { path, list } = workspace();
    fs.writeFileSync(path("出力"), old);
    const command = `"${executable("wasm-opt.exe")}" ${old === input ? "出力" : "in.wasm"} -O2 -o 出力`;
    const { status, stdout } = spawnSync("wine", [executable("hold.exe"), "出力", command], { cwd: path(".") });
    assert.equal(status, 0);
    assert.ok(stdout.equals(expected));
    assert.deepEqual(list(), ["in.wasm"]);
  }
});

test("NUL takes anything", () => {
  const { path, list } = workspace();
  assertSuccess(run(["in.wasm", "-O2", "-o", "NUL", "--symbolmap=nul"], { cwd: path(".") }));
  assert.deepEqual(list(), ["in.wasm"]);
});

test("no spelling of an output destroys the input", () => {
  const { path, snapshot } = workspace();
  fs.linkSync(path("in.wasm"), path("twin"));
  const before = snapshot();
  for (const spelling of ["IN.WASM", ".\\in.wasm", "twin"]) {
    assertError(run(["in.wasm", "-q", `--symbolmap=${spelling}`], { cwd: path(".") }), /would destroy the input/);
  }
  assert.deepEqual(snapshot(), before);
});

test("a path that cannot be read or written is named", () => {
  const cwd = workspace().path(".");
  assertError(run(["無い.wasm"], { cwd }), /^無い\.wasm: error: cannot read: No such file/);
  assertError(run(["."], { cwd }), /^\.: error: cannot read: Is a directory/);
  assertError(run(["in.wasm", "-O2", "-o", "無い/out"], { cwd }), /^無い\/out: error: cannot write: No such file/);
  assertError(run(["in.wasm", "-O2", "-o", "."], { cwd }), /^\.: error: cannot write: Is a directory/);
});
