// `--assume-go`: what it refuses, and that programs in Go's convention do what they did.
//
//   node tests/cli/go.test.mjs [COUNT [FIRST_SEED]]

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { goProgram } from "./go_programs.mjs";
import { assertError, assertSuccess, emptyFolder, instantiate, optimize, run, sample } from "./harness.mjs";

const [COUNT = 40, FIRST_SEED = 0] = process.argv.slice(2).map(Number);

function behaviour(bytes) {
  const log = [];
  const exports = instantiate(bytes, { host: { log: (value) => log.push(value) } });
  for (let i = 0; i < 50; i++) exports.run();
  return { log: log.join(), memory: Buffer.from(exports.memory.buffer).toString("hex") };
}

function assertRefused(input, pattern) {
  const output = join(emptyFolder(), "out.wasm");
  assertError(run(["-O2", "--assume-go", "-o", output], { input }), pattern);
  assert(!existsSync(output));
}

test("a module that Go did not build is refused", () => {
  const withTable = (first, body) => `(module
    (import "gojs" "runtime.ticks" (func (result f64))) (memory (export "memory") 1)
    (table 4100 funcref) (elem (i32.const ${first}) $f) (func $f (export "_start") ${body}))`;
  const likeTinyGo = withTable(1, "(i64.store (i32.const 0) (i64.const 0x10000))");
  const withoutReturnAddress = withTable(4096, "(i64.store (i32.const 0) (i64.const 0x10010000))");
  for (const input of ["(module)", sample(), likeTinyGo, withoutReturnAddress]) {
    assertRefused(input, /--assume-go: Go's own compiler did not build this module/);
  }
});

test("a module of a release before 1.21 is refused", () => {
  assertRefused(goProgram(0).replace('"host" "log"', '"go" "runtime.wasmWrite"'), /Go 1\.21 or later/);
});

test("the flag acts first, wherever it stands, and once", () => {
  const expected = optimize(goProgram(1), "--assume-go", "--vacuum", "-O2", "--converge");
  const { stdout, stderr } = assertSuccess(
    run(["--vacuum", "-O2", "--assume-go", "--converge", "--assume-go", "-o", "-"], { input: goProgram(1) }),
  );
  assert.deepEqual(stdout, expected);
  assert.doesNotMatch(stderr, /warning/);
});

test("code that is no longer the linker's stays as it is, with a warning", () => {
  const rewritten = ["--assume-go", "--roundtrip", "--log-execution"].map((pass) => optimize(goProgram(1), pass));
  const ofUnknownShape = optimize(goProgram(1).replaceAll("\nunreachable", "$& nop").replaceAll("unreachable)", "unreachable nop)"));
  for (const input of [...rewritten, ofUnknownShape]) {
    const { stdout, stderr } = assertSuccess(run(["--assume-go", "-o", "-"], { input }));
    assert.match(stderr, /^warning: --assume-go: the code is not as Go's linker writes it/);
    assert.deepEqual(stdout, optimize(input));
  }
});

test("the checks call each export on a fresh instance", () => {
  // A second call would break the promise: it reads address 4 by wrapping around.
  const input = goProgram(2).replace('(func $run (export "run")', `$&
    (i32.store (i32.const 2048) (i32.load (i32.add (i32.load (i32.const 2052)) (i32.const 8))))
    (i32.store (i32.const 2052) (i32.const -4))`);
  optimize(input, "--assume-go", "-O2", "--check", "--fuzz-exec");
  assertError(run(["-lmu", "-O2", "--fuzz-exec", "-o", "-"], { input }), /the export "run" differs/);
});

test("random programs log the same and leave the same memory", () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const input = optimize(goProgram(seed));
    const expected = behaviour(input);
    const alone = optimize(input, "--assume-go", "--fuzz-exec");
    const level = ["-O1", "-O3", "-Oz"][seed % 3];
    assert.notDeepEqual(alone, input, `seed ${seed}`);
    for (const output of [alone, optimize(input, "--assume-go", level, "--verify-each", "--check")]) {
      assert.deepEqual(behaviour(output), expected, `seed ${seed}`);
    }
  }
});
