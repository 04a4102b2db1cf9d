// The three debug levels, tried on passes that break a function on purpose.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NAMES, assertError, assertSuccess, emptyFolder, instantiate, namesOf, optimize, run, sample } from "./harness.mjs";

// Once $unused has gone, the victim's index in the output is not the one that the user knows.
const input = `(memory 1)
  (func $unused)
  (func $bystander (export "bystander") (param i32) (result i32) (i32.load (i32.add (local.get 0) (local.get 0))))
  (func $victim (export "victim") (param i32) (result i32) (i32.load (i32.add (local.get 0) (i32.const 9))))`;

const BREAKAGES = [
  ["--test-break-graph=victim", /in function 2 \(victim\): .* broke the IR after test-break-graph: /],
  ["--test-break-lowering=victim", /in function 2 \(victim\): .* in the back end after test-break-lowering: .*align/],
  ["--test-break-module=victim", /in function 2 \(victim\): .* broke the module in test-break-module: /],
];

const around = (pass) => ["-q", "--remove-unused-module-elements", pass, "--reorder-functions", "-o", "out.wasm"];
const atLevel = (level, args, options) => run(args, { input, env: { BINARYEN_PASS_DEBUG: `${level}` }, ...options });

test("level 1 names the pass and the function that broke", () => {
  const cwd = emptyFolder();
  for (const [pass, pattern] of BREAKAGES) {
    assertError(atLevel(1, around(pass), { cwd }), pattern);
    assertError(run(["--debug", "-n", "-j", "2", ...around(pass)], { input, cwd }), pattern);
  }
  assert.deepEqual(readdirSync(cwd), []);
});

test("without it only the output is validated, and with -n nothing is", () => {
  const cwd = emptyFolder();
  assertError(atLevel(0, around("--test-break-module=victim"), { cwd }), /made the output invalid/);
  assert.deepEqual(readdirSync(cwd), []);
  assert.ok(!WebAssembly.validate(optimize(input, "--test-break-module=victim", "-n")));
});

test("level 2 shows that function, and no other, before and after", () => {
  const [graph, lowering, module] = BREAKAGES.map(([pass, pattern]) => {
    const cwd = emptyFolder();
    const { status, stderr } = atLevel(2, around(pass), { cwd });
    assert.deepEqual([status, readdirSync(cwd)], [1, []]);
    assert.match(stderr, pattern);
    const [, before, after, ...others] = stderr.split(/^;; (?:before|after) .*: function 2\n/m);
    assert.deepEqual(others, []);
    return { before, after };
  });
  assert.match(graph.before, /i32\.add/);
  assert.match(graph.after, /i64\.add/);
  assert.match(lowering.before, /i32\.load +28 02 00/);
  assert.match(lowering.after, /i32\.load8_u +2d 02 00/);
  assert.match(module.before, /i32\.const +41 09/);
  assert.match(module.after, /^ +\(locals\) +00\n +drop +1a\n +end +0b\n/);
});

test("levels 1 and 2 time every pass, and leave the output as it is", () => {
  for (const level of [1, 2]) {
    const { stdout, stderr } = assertSuccess(atLevel(level, ["-Oz", "-o", "-"], { input: sample() }));
    assert.deepEqual(stdout, optimize(sample(), "-Oz"));
    for (const pass of ["memory-packing", "code-folding"]) assert.match(stderr, new RegExp(`^${pass} +\\d+\\.\\d+`, "m"));
  }
});

test("level 3 writes the module after each pass, function passes too", () => {
  const cwd = emptyFolder();
  const text = `(func $unused) (func $sum (export "sum") (result i32) (i32.add (i32.const 2) (i32.const 3)))`;
  assertSuccess(atLevel(3, ["-q", "--pass=roundtrip,precompute,remove-unused-module-elements"], { input: text, cwd }));
  const files = readdirSync(cwd).sort();
  assert.deepEqual(files, ["pass-001-roundtrip.wasm", "pass-002-precompute.wasm", "pass-003-remove-unused-module-elements.wasm"]);
  const modules = files.map((name) => readFileSync(join(cwd, name)));
  assert.deepEqual(modules.map((module) => optimize(module, "-S").includes("i32.add")), [true, false, false]);
  assert.deepEqual(modules.map((module) => namesOf(module, NAMES.functions).length), [2, 2, 1]);
});

test("every module that level 3 writes for -Oz works", () => {
  const cwd = emptyFolder();
  assertSuccess(atLevel(3, ["-q", "-Oz"], { input: sample(), cwd }));
  assert.ok(readdirSync(cwd).length > 20);
  for (const name of readdirSync(cwd)) assert.equal(instantiate(readFileSync(join(cwd, name))).checksum(0, 9), 0x11e60398, name);
});

test("the last module that level 3 writes is the broken one", () => {
  const cwd = emptyFolder();
  assert.equal(atLevel(3, around("--test-break-module=victim"), { cwd }).status, 1);
  const files = readdirSync(cwd).sort();
  assert.deepEqual(files.map((name) => WebAssembly.validate(readFileSync(join(cwd, name)))), [true, false]);
});

test("a module that level 3 cannot write is an error, as is a fourth level", () => {
  const cwd = emptyFolder();
  mkdirSync(join(cwd, "pass-001-roundtrip.wasm"));
  assertError(atLevel(3, ["--roundtrip", "-o", "-"], { cwd }), /^pass-001-roundtrip\.wasm: error: cannot write/);
  assertError(atLevel(4, []), /BINARYEN_PASS_DEBUG takes a number from 0 to 3/);
});

test("an argument is for one run of its pass, and a key that names no pass for all", () => {
  const broken = (...args) => run(["-q", "--debug", ...args], { input }).stderr.match(/in function \d \((\w+)\)/)?.[1];
  assert.equal(broken("--test-break-module"), undefined);
  assert.equal(broken("--test-break-module=nobody", "--test-break-module", "-pa", "test-break-module@victim"), "victim");
  for (const pass of ["--test-break-module", "--test-break-graph"]) {
    assert.equal(broken("--pass-arg=break-function@bystander", pass), "bystander");
    assert.equal(broken(pass, "-pa", "break-function@bystander", "-pa", "break-function@victim"), "victim");
    assert.equal(broken(`${pass}=victim`, "--pass-arg=break-function@bystander"), "victim");
  }
});

test("passes for tests are neither listed nor suggested", () => {
  assert.doesNotMatch(run(["--help"]).stdout.toString(), /test-break/);
  assertError(run(["--test-break-modul"]), /unknown option '--test-break-modul'\n/);
});
