// wasm-ctor-eval: its command line, and the lines that Emscripten reads.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PROGRAM, assertError, assertSuccess, emptyFolder, instantiate, optimize, run, shell } from "./harness.mjs";

const INPUT = `(module
  (import "env" "log" (func $log (param i32)))
  (global $n (export "n") (mut i32) (i32.const 1))
  (func (export "double") (global.set $n (i32.mul (global.get $n) (i32.const 2))))
  (func (export "main") (param i32) (result i32) (i32.add (local.get 0) (global.get $n)))
  (func (export "noisy") (global.set $n (i32.const 7)) (call $log (global.get $n)))
  (func (export "endless") (loop (br 0)))
  (func (export "\\1b[2J")))`;

function evaluate(line) {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "in.wat"), INPUT);
  const result = shell(`"$(dirname "$0")/wasm-ctor-eval" in.wat -o out.wasm ${line}`, { cwd });
  const path = join(cwd, "out.wasm");
  const logged = [];
  const exports = existsSync(path) && instantiate(readFileSync(path), { env: { log: (x) => logged.push(x) } });
  return { ...result, text: result.stdout.toString(), exports, logged };
}

test("each constructor gets its lines, and none runs after one that stops", () => {
  const { text, exports, logged, stderr } = assertSuccess(evaluate("--ctors=double,noisy,main -all"));
  assert.equal(text, `trying to eval double
  ...success on double.
trying to eval noisy
  ...partial evalling successful, but stopping since could not eval: call import: env.log
  ...stopping
`);
  assert.equal(stderr, "");
  assert.deepEqual([exports.double, exports.n.value], [undefined, 7]);
  exports.noisy();
  assert.deepEqual(logged, [7]);
});

test("the short options work, and -q prints nothing", () => {
  const { text, exports } = assertSuccess(evaluate("-c double,main -ke main -ipi -g -q"));
  assert.equal(text, "");
  assert.equal(exports.main(40), 2);
});

test("a constructor that never ends keeps its export", () => {
  const { text, exports } = assertSuccess(evaluate("-c endless --ctor-steps=100000"));
  assert.equal(text, "trying to eval endless\n  ...stopping since could not eval: the step budget ran out\n  ...stopping\n");
  assert.equal(typeof exports.endless, "function");
});

test("a name cannot drive the terminal", () => {
  assert.match(assertSuccess(evaluate("-c $'\\e[2J'")).text, /success on \\1b\[2J\.\n$/);
});

test("a bad list of constructors is an error, with no output", () => {
  for (const [line, pattern] of [
    ["-c double,missing", /export not found: missing/],
    ["-c n", /export is not a function: n/],
    ["-c double,double", /listed twice: double/],
    ["-c double -c noisy", /--ctors is given twice/],
    ["-c double --eval-ctors=noisy", /--eval-ctors is given twice/],
  ]) {
    const result = evaluate(line);
    assertError(result, pattern);
    assert.equal(result.exports, false);
  }
});

test("the program's name chooses the command line", () => {
  const cwd = emptyFolder();
  symlinkSync(PROGRAM, join(cwd, "wasm-ctor-eval"));
  assert.match(shell("./wasm-ctor-eval --help", { cwd }).stdout.toString(), /^Usage: wasm-ctor-eval [^]*-c, --ctors/);
  assert.match(shell("./wasm-ctor-eval --version", { cwd }).stdout.toString(), /^wasm-ctor-eval version \d+ /);
  assertError(run(["--ctors=double"], { input: INPUT }), /unknown option '--ctors'/);
});

test("--eval-ctors runs once under --converge, and keeps its lines out of a piped module", () => {
  const output = assertSuccess(run(["--eval-ctors=double", "-O2", "--converge", "-o", "-"], { input: INPUT })).stdout;
  assert.equal(instantiate(output, { env: { log() {} } }).n.value, 2);
  assert.deepEqual(output, optimize(INPUT, "--eval-ctors=double", "-O2", "--converge"));
});

test("--fuzz-exec says how much it compared", () => {
  const { stderr } = assertSuccess(run(["-O2", "--fuzz-exec", "-o", "-"], { input: INPUT }));
  assert.match(stderr, /^fuzz-exec: \d+ calls agree, 4 inconclusive\n$/);
});
