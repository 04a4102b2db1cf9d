// No full disk, signal, changing input or lack of memory loses data or gives a wrong module.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { PROGRAM, append, assertError, assertSuccess, customSection, optimize, repeat, sample } from "./harness.mjs";
import { AS_USER, cannotMount, expected, input, workspace } from "./workspace.mjs";

test("a file size limit is an error, and every file stays as it was", () => {
  const { shell, snapshot } = workspace();
  assertSuccess(shell("echo old >old; echo map >map; : >empty"));
  const before = snapshot();
  for (const output of ["in.wasm", "old", "empty", "new"]) {
    for (const hold of ["", "exec 3<in.wasm 4<old 5<map;"]) {
      const result = shell(`${hold} ulimit -f 100; "$0" in.wasm -O2 --symbolmap=map -o ${output}`);
      assertError(result, /^[\w.]+: error: cannot write: File too large/);
      assert.deepEqual(snapshot(), before, `${hold} ${output}`);
    }
  }
  assertError(shell('"$0" in.wasm -O2 -o - >/dev/full'), /cannot write: No space left/);
  for (const printer of ["--version", "in.wasm --print -o new"]) {
    assertError(shell(`"$0" ${printer} >/dev/full`), /cannot write: No space left/);
  }
  assert.deepEqual(snapshot(), before);
});

test("a file is put back even where no backup can be made", () => {
  const { shell, read } = workspace();
  const script = `chmod 555 .; (ulimit -f 100; TMPDIR=absent ${AS_USER} "$0" in.wasm -O2 -o in.wasm)`;
  assertError(shell(`trap "chmod 755 ." EXIT; ${script}`), /File too large/);
  assert.ok(read("in.wasm").equals(input));
});

test("a full disk is an error, and the old file stays", { skip: cannotMount }, () => {
  for (const hold of ["", "exec 3<disk/out;"]) {
    const { shellWithMounts, read } = workspace();
    const result = shellWithMounts(`mkdir disk; mount -t tmpfs -o size=64k none disk; echo old >disk/out
      ${hold} "$0" in.wasm -O2 -o disk/out; status=$?; (ls -A disk; cat disk/out) >after; exit $status`);
    assertError(result, /^disk\/out: error: cannot write: No space left/);
    assert.equal(read("after").toString(), "out\nold\n");
  }
});

// Its text takes a while to write.
const large = append(sample(), customSection("ballast", Buffer.alloc(6_000_000)));
const largeText = optimize(large, "-S");

// Turns in.wasm into text in place, and sends the signal as soon as a file appears or changes.
async function interrupt(signal, prelude) {
  const space = workspace(large);
  const script = `ulimit -c 0; ${prelude} exec "$0" in.wasm -q -S -j3 -o in.wasm`;
  const watcher = fs.watch(space.path("."), () => child.kill(signal));
  const child = spawn("bash", ["-c", script, PROGRAM], { cwd: space.path("."), stdio: "ignore" });
  const [status, endedBy] = await once(child, "exit");
  watcher.close();
  const isWhole = (name) => space.read(name).equals(large) || (name === "in.wasm" && space.read(name).equals(largeText));
  return { ...space, outcome: status ?? endedBy, isWhole };
}

const HOLD = "exec 3<in.wasm;";

test("a signal leaves the old file or the new, and no other", async () => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU"]) {
    for (const prelude of ["", HOLD]) {
      const { outcome, list, isWhole } = await interrupt(signal, prelude);
      assert.ok(outcome === signal || outcome === 0, `${signal} gave ${outcome}`);
      assert.deepEqual(list(), ["in.wasm"]);
      assert.ok(isWhole("in.wasm"));
    }
  }
});

test("an ignored signal stays ignored", async () => {
  const { outcome, list, read } = await interrupt("SIGHUP", "trap '' HUP;");
  assert.deepEqual([outcome, list()], [0, ["in.wasm"]]);
  assert.ok(read("in.wasm").equals(largeText));
});

test("a signal ends a wait for a pipe", () => {
  const { shell, list } = workspace();
  assert.equal(shell('mkfifo pipe; timeout -k 20 0.3 "$0" in.wasm -q --symbolmap=map -o pipe').status, 124);
  assert.deepEqual(list(), ["in.wasm", "pipe"]);
});

test("a kill leaves the old file or the new, or the backup of one that is open", async () => {
  const closed = await interrupt("SIGKILL", "");
  assert.ok(process.platform !== "linux" || closed.isWhole("in.wasm"));
  const open = await interrupt("SIGKILL", HOLD);
  assert.ok(open.list().some(open.isWhole));
});

test("an input may shrink or change during the run", () => {
  for (const change of [": >in.wasm", "head -c 200000 /dev/zero 1<>in.wasm"]) {
    const { shell, read } = workspace();
    // The run waits at `--print` until its text is read.
    assertSuccess(shell(`set -o pipefail; "$0" in.wasm --print -O2 -o out | { read -n1; ${change}; cat >/dev/null; }`));
    assert.ok(read("out").equals(expected));
  }
});

test("an input that changes while it is read is an error", () => {
  const { shell } = workspace(large);
  const script = `(while :; do printf '\\0' 1<>in.wasm; done) & writer=$!; trap 'kill $writer' EXIT
    while ((SECONDS < 60)); do "$0" in.wasm -q || exit; done`;
  assertError(shell(script), /^in\.wasm: error: cannot read: the file changed while it was being read/);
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

test("any number of threads fits a limit on address space", { skip: sanitized || false }, () => {
  const step = (i) => `(drop (call $f (i32.const ${i})))`;
  const module = optimize(`(import "env" "f" (func $f (param i32) (result i32)))
    ${repeat(1100, (n) => `(func (export "${n}") ${repeat(20, (i) => step(n * i))})`)}`);
  const { shell } = workspace(module);
  const text = optimize(module, "-O2", "-S");
  for (const limit of ["-v 1000000", "-v 200000", "-v 40000", "-d 40000", "-s 1000000 -v 200000"]) {
    for (const jobs of [64, 1024]) {
      assert.ok(assertSuccess(shell(`ulimit ${limit}; "$0" in.wasm -O2 -j${jobs} -S -o -`)).stdout.equals(text));
    }
  }
});

test("--print does not hold its text in memory", { skip: sanitized || false }, () => {
  const { shell } = workspace(large);
  const { stdout } = assertSuccess(shell('ulimit -v 100000; "$0" in.wasm -j1 --print --print --print --print | wc -c'));
  assert.equal(Number(stdout), 4 * largeText.length);
});
