// Where input comes from and output goes, and that no failure loses data.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  PROGRAM, append, assertError, assertSuccess, customSection, emptyFolder, optimize, repeat, sample, shell,
} from "./harness.mjs";

// Larger than a pipe holds.
const input = append(sample(), customSection("ballast", Buffer.alloc(300_000, "x")));
const expected = optimize(input, "-O2");

// A folder that holds in.wasm.
function workspace(bytes = input) {
  const cwd = emptyFolder();
  const path = (name) => join(cwd, name);
  fs.writeFileSync(path("in.wasm"), bytes);
  return {
    path,
    shell: (script) => shell(script, { cwd }),
    read: (name) => fs.readFileSync(path(name)),
    mode: (name) => fs.statSync(path(name)).mode & 0o7777,
    list: () => fs.readdirSync(cwd).sort(),
  };
}

test("standard streams and pipes", () => {
  for (const script of [
    '"$0" -O2 -o - <in.wasm',
    'cat in.wasm | "$0" - -O2 -o - | cat',
    'cat in.wasm | "$0" /dev/stdin -O2 -o /dev/stdout | cat',
    '"$0" <(cat in.wasm) -O2 -o >(cat)',
    'mkfifo a b; cat in.wasm >a & cat b & "$0" a -O2 -o b && wait && test -p b',
    'exec 3>out 4<out; "$0" in.wasm -O2 -o /dev/stdout >&3 && cat <&4',
  ]) {
    assert.ok(assertSuccess(workspace().shell(script)).stdout.equals(expected), script);
  }
});

test("/dev/null", () => {
  const { shell, list } = workspace();
  assertSuccess(shell('"$0" in.wasm -O2 -o /dev/null && test -c /dev/null'));
  assertError(shell('"$0" /dev/null -O2'), /empty/);
  assert.deepEqual(list(), ["in.wasm"]);
});

test("F -o F replaces the file in one step and keeps its mode", () => {
  const { shell, read, mode, list } = workspace();
  const oldFile = assertSuccess(shell('chmod 751 in.wasm; exec 3<in.wasm; "$0" in.wasm -O2 -o in.wasm && cat <&3'));
  assert.ok(oldFile.stdout.equals(input));
  assert.ok(read("in.wasm").equals(expected));
  assert.deepEqual([mode("in.wasm"), list()], [0o751, ["in.wasm"]]);
});

test("so does writing over another file", () => {
  const { shell, read, mode, list } = workspace();
  const oldFile = assertSuccess(shell('printf old >out; chmod 604 out; exec 3<out; "$0" in.wasm -O2 -o out && cat <&3'));
  assert.equal(oldFile.stdout.toString(), "old");
  assert.ok(read("out").equals(expected));
  assert.deepEqual([mode("out"), list()], [0o604, ["in.wasm", "out"]]);
});

test("a new file follows the umask, and may have the longest of names", () => {
  const { shell, mode } = workspace();
  const name = "n".repeat(255);
  assertSuccess(shell(`umask 027; "$0" in.wasm -O2 -o ${name}`));
  assert.equal(mode(name), 0o640);
});

test("symbolic links are followed, even to a file that is not there yet", () => {
  const { shell, read, path } = workspace();
  assertSuccess(shell("mkdir sub; ln -s ../in.wasm sub/near; ln -s sub/near far; ln -s new.wasm sub/dangling"));
  assertSuccess(shell('"$0" far -O2 -o sub/dangling && "$0" far -O2 -o far'));
  assert.ok(read("in.wasm").equals(expected) && read("sub/new.wasm").equals(expected));
  for (const link of ["far", "sub/near", "sub/dangling"]) assert.ok(fs.lstatSync(path(link)).isSymbolicLink());
  assertError(shell('ln -s loop loop; "$0" in.wasm -O2 -o loop'), /^loop: error: cannot write/);
});

test("runs that share a folder do not disturb each other", () => {
  const { shell, read, list } = workspace();
  assertSuccess(shell('for i in 1 2 3 4 5 6; do "$0" in.wasm -O2 -o $i & done; wait'));
  for (const name of "123456") assert.ok(read(name).equals(expected));
  assert.equal(list().length, 7);
});

test("a path that cannot be read or written is named", () => {
  const { shell } = workspace();
  assertError(shell('"$0" missing.wasm -O2'), /^missing\.wasm: error: cannot read: No such file/);
  assertError(shell('"$0" . -O2'), /^\.: error: cannot read: Is a directory/);
  assertError(shell('"$0" in.wasm -O2 -o missing/out'), /^missing\/out: error: cannot write: No such file/);
  assertError(shell('"$0" in.wasm -O2 -o .'), /^\.: error: cannot write: Is a directory/);
  assertError(shell('truncate -s 2G huge; "$0" huge -O2'), /^huge: error: cannot read: File too large/);
});

test("a read-only file is not replaced", { skip: process.getuid() === 0 && "root may write it" }, () => {
  const { shell, read } = workspace();
  assertError(shell('chmod 444 in.wasm; "$0" in.wasm -O2 -o in.wasm'), /Permission denied/);
  assert.ok(read("in.wasm").equals(input));
});

test("a full disk is an error, and the old file stays", () => {
  const { shell, read, list } = workspace();
  assertError(shell('ulimit -f 100; "$0" in.wasm -O2 -o in.wasm'), /^in\.wasm: error: cannot write/);
  assert.ok(read("in.wasm").equals(input));
  assert.deepEqual(list(), ["in.wasm"]);
  assertError(shell('"$0" in.wasm -O2 -o - >/dev/full'), /cannot write: No space left/);
  assertError(shell('"$0" --version >/dev/full'), /cannot write: No space left/);
});

test("a reader that goes away is an error, not a signal", () => {
  assertError(workspace().shell('set -o pipefail; "$0" in.wasm -O2 -o - | true'), /cannot write: Broken pipe/);
});

test("a kill while writing leaves the old file or the new", async () => {
  const large = append(sample(), customSection("ballast", Buffer.alloc(30_000_000, "x")));
  const { path, read } = workspace(large);
  const child = spawn(PROGRAM, [path("in.wasm"), "-O2", "-o", path("in.wasm")]);
  const watcher = fs.watch(path("."), () => child.kill("SIGKILL"));
  await once(child, "exit");
  watcher.close();
  assert.ok(read("in.wasm").equals(large) || read("in.wasm").equals(optimize(large, "-O2")));
});

const sanitized = process.env.WASM_OPT_C_SANITIZE && "a sanitizer needs more address space than that";

test("running out of memory at any stage is a clean error", { skip: sanitized || false }, () => {
  const body = (i) => `(drop (call $f (i32.add (local.get 0) (i32.const ${i}))))`;
  const large = optimize(`(import "env" "f" (func $f (param i32) (result i32)))
    ${repeat(4, (n) => `(func (export "${n}") (param i32) ${repeat(20_000 + n, body)})`)}`);
  const { shell, read } = workspace(large);
  let failures = 0;
  for (let kilobytes = 6000; ; kilobytes = Math.round(kilobytes * 1.25)) {
    const result = shell(`ulimit -v ${kilobytes}; "$0" in.wasm -O2 -j 2 -o in.wasm`);
    if (result.status === 0) break;
    assertError(result, /out of memory/);
    assert.ok(read("in.wasm").equals(large));
    failures++;
  }
  assert.ok(failures > 0);
  assert.ok(read("in.wasm").equals(optimize(large, "-O2")));
});
