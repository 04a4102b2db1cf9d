// The command line: forms, levels, choosing passes, help and version.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { goProgram } from "./go_programs.mjs";
import {
  NAMES, SAMPLE_PATH, assertError, assertSuccess, emptyFolder, instantiate, namesOf, optimize, run, sample,
} from "./harness.mjs";

const input = sample();
const functionsAfter = (...args) => namesOf(optimize(input, "-g", ...args), NAMES.functions);
const help = assertSuccess(run(["--help"])).stdout.toString();

test("every level keeps the sample's behaviour, and all but -O0 shrink it", () => {
  const plain = optimize(input);
  for (const level of ["-O0", "-O1", "-O2", "-O3", "-O4", "-O", "-Os", "-Oz", "-Og"]) {
    const output = optimize(input, level);
    assert.equal(instantiate(output).checksum(0, 9), 0x11e60398, level);
    assert.ok(level === "-O0" ? output.equals(plain) : output.length < plain.length, level);
  }
  assert.deepEqual(optimize(input, "-O"), optimize(input, "-Os"));
});

test("a value follows its option or an equals sign, and the input may be anywhere", () => {
  const expected = optimize(input, "-O2");
  for (const form of [["-o", "a=b"], ["-o=a=b"], ["--output", "a=b"], ["--output=a=b"]]) {
    for (const args of [[SAMPLE_PATH, "-O2", ...form], [...form, SAMPLE_PATH, "-O2"], ["-O2", ...form, SAMPLE_PATH]]) {
      const cwd = emptyFolder();
      const { stdout, stderr } = assertSuccess(run(args, { cwd }));
      assert.deepEqual([stdout.length, stderr], [0, ""]);
      assert.deepEqual(readFileSync(join(cwd, "a=b")), expected);
    }
  }
});

test("a bad command line is one error, and leaves the output alone", () => {
  const cwd = emptyFolder();
  writeFileSync(join(cwd, "out.wasm"), "old");
  for (const [args, pattern] of [
    [["-x"], /unknown option '-x'\n/],
    [["--"], /unknown option '--'/],
    [["-oout.wasm"], /unknown option/],
    [["-gq"], /unknown option/],
    [["--conv"], /unknown option/],
    [["-O5"], /unknown option '-O5'/],
    [["-o", "other.wasm"], /--output is given twice/],
    [["a.wasm", "b.wasm"], /more than one input: 'a.wasm' and 'b.wasm'/],
    [["-j"], /-j needs a value/],
    [["--pass="], /--pass needs a value/],
    [["-j", "0"], /-j takes a number from 1 to 1024, not '0'/],
    [["-j", "-1"], /not '-1'/],
    [["-j", "2x"], /not '2x'/],
    [["-j", "18446744073709551617"], /takes a number/],
    [["-ol", "5"], /from 0 to 4/],
    [["-s", "3"], /from 0 to 2/],
    [["--only-functions", "3-2"], /from 3 to/],
    [["-g=1"], /-g takes no value/],
    [["--enable-simd=1"], /takes no value/],
    [["--strip-dwarf=1"], /takes no argument/],
    [["--flatten=1"], /takes no argument/],
    [["--pass-arg=strip-dwarf@1"], /must come before/],
    [["--strip-dwarf", "-pa", "strip-dwarf@1"], /takes no argument/],
    [["--dump-after=nothing"], /--dump-after takes/],
    [["--dump-function=0"], /needs --dump-after/],
  ]) {
    assertError(run(["-o", "out.wasm", ...args], { input, cwd }), pattern);
  }
  assert.equal(readFileSync(join(cwd, "out.wasm"), "utf8"), "old");
});

test("a misspelt name gets the nearest one", () => {
  assertError(run(["--converg"]), /did you mean '--converge'\?/);
  assertError(run(["--strip-dwraf"]), /did you mean '--strip-dwarf'\?/);
  assertError(run(["--enable-smid"]), /did you mean '--enable-simd'\?/);
  assertError(run(["--pass", "strip,reorder-global"]), /unknown pass 'reorder-global'; did you mean 'reorder-globals'\?/);
  assertError(run([`--${"x".repeat(5000)}`]), /unknown option/);
});

test("what wasm-opt does and we do not is refused by name", () => {
  assertError(run(["--souperify"], { input }), /pass 'souperify' is not implemented/);
  assertError(run(["--pass=souperify"], { input }), /pass 'souperify' is not implemented/);
  assertError(run(["--emit-wasm2c-wrapper=x"], { input }), /option '--emit-wasm2c-wrapper' is not implemented/);
});

test("a pass has three spellings", () => {
  const [merge, remove] = ["duplicate-function-elimination", "remove-unused-module-elements"];
  assert.deepEqual(functionsAfter(`--${merge}`), ["reduce_low", "count_call", "checksum"]);
  const expected = optimize(input, `--${merge}`, `--${remove}`);
  assert.deepEqual(optimize(input, "--pass", merge, "--pass", remove), expected);
  assert.deepEqual(optimize(input, `--pass=${merge},${remove}`), expected);
});

// Only once dead code is gone is $count_call unused.
test("passes run from left to right, and --converge repeats them", () => {
  const passes = ["--remove-unused-module-elements", "--precompute-propagate", "--dce"];
  assert.ok(functionsAfter(...passes).includes("count_call"));
  assert.ok(!functionsAfter(...passes, passes[0]).includes("count_call"));
  assert.ok(!functionsAfter("--converge", ...passes).includes("count_call"));
});

test("--skip-pass takes a pass out, wherever it stands", () => {
  const skip = "--skip-pass=remove-unused-module-elements";
  const globalsAfter = (...args) => namesOf(optimize("(global $unused i32 (i32.const 0))", "-g", ...args), NAMES.globals);
  assert.deepEqual(globalsAfter("-O2"), []);
  assert.deepEqual(globalsAfter("-O2", skip), ["unused"]);
  assert.deepEqual(globalsAfter(skip, "--remove-unused-module-elements"), ["unused"]);
});

test("skipping either name of the inliner stops the inlining of -O", () => {
  assert.ok(!functionsAfter("-O3").includes("reduce_low"));
  for (const name of ["inlining", "inlining-optimizing"]) {
    assert.ok(functionsAfter("-O3", "--skip-pass", name).includes("reduce_low"), name);
  }
});

test("-fimfs 0 leaves hot calls alone", () => {
  const module = readFileSync(join(import.meta.dirname, "../passes/inline-hot-calls/first-use.wat"));
  assert.notDeepEqual(optimize(module, "--inline-hot-calls"), optimize(module));
  assert.deepEqual(optimize(module, "--inline-hot-calls", "-fimfs", "0"), optimize(module));
});

test("callers may skip or configure passes that are not here", () => {
  const args = ["-O2", "-o", "-", "--skip-pass=souperify", "--pass-arg=some-key@1", "-pa", "other-key"];
  const { stdout, stderr } = assertSuccess(run(args, { input }));
  assert.deepEqual([stdout, stderr], [optimize(input, "-O2"), ""]);
  assert.match(assertSuccess(run([...args, "-sp", "strip-dwraf"], { input })).stderr, /^warning.*'strip-dwarf'\?\n$/);
  assert.equal(assertSuccess(run([...args, "-sp", "strip-dwraf", "-q"], { input })).stderr, "");
});

test("no passes and no output each get a warning, which -q hides", () => {
  const stderrOf = (...args) => assertSuccess(run(args, { input })).stderr;
  assert.equal(stderrOf("-o", "-"), "warning: no passes specified, not doing any work\n");
  assert.equal(stderrOf("-O2"), "warning: no output file specified, not emitting output\n");
  assert.equal(stderrOf("-q"), "");
  assert.equal(run(["-O2"], { input }).stdout.length, 0);
});

test("-n and the debugging flags leave the output as it is", () => {
  const expected = optimize(input, "-O2");
  for (const flag of ["-n", "--debug", "--verify-each", "--time-passes", "--dump-after=all"]) {
    assert.deepEqual(optimize(input, "-O2", flag), expected, flag);
  }
});

test("timings and dumps go to standard error", () => {
  const logOf = (args, env) => assertSuccess(run(["-O2", "-q", ...args], { input, env })).stderr;
  assert.match(logOf(["--time-passes"]), /remove-unused-module-elements/);
  assert.match(logOf(["--debug"]), /remove-unused-module-elements/);
  assert.match(logOf([], { BINARYEN_PASS_DEBUG: "1" }), /remove-unused-module-elements/);
  assert.equal(logOf([], { BINARYEN_PASS_DEBUG: "0" }), "");
  assert.match(logOf(["--dump-after=lift"]), /i32\.rem_u/);
  const narrowed = logOf(["--skip-pass=inlining", "--dump-after=lift", "--dump-function=checksum"]);
  assert.match(narrowed, /i32\.load8_u/);
  assert.doesNotMatch(narrowed, /i32\.rem_u/);
});

test("the bisection flags hold optimization back", () => {
  const best = optimize(input, "-O2").length;
  for (const flag of ["--pass-limit=0", "--rewrite-limit=0", "--only-functions=0-0"]) {
    const output = optimize(input, "-O2", flag);
    assert.ok(output.length > best, flag);
    assert.equal(instantiate(output).checksum(0, 9), 0x11e60398, flag);
  }
});

test("--version is what build tools parse", () => {
  const { stdout, stderr } = assertSuccess(run(["--version"]));
  assert.match(stdout.toString(), /^wasm-opt version 132 \(wasm-opt-c \d+\.\d+\.\d+\)\n$/);
  assert.equal(stderr, "");
  assert.match(run(["--version"], { env: { WASM_OPT_C_VERSION: "140" } }).stdout.toString(), /^wasm-opt version 140 \(/);
});

test("--help fits its width, and every pass in it that takes no argument runs", () => {
  assert.equal(run(["-h"]).stdout.toString(), help);
  assert.deepEqual(help.split("\n").filter((line) => line.length > 80), []);
  const firstScreen = help.split("\n").slice(0, 23).join("\n");
  assert.match(firstScreen, /--output[^]*-O2[^]*-Oz[^]*--debuginfo[^]*--report[^]*--help/);
  const passes = help.slice(help.indexOf("\nPasses:")).match(/(?<= )--[\w-]+(\[=)?/g);
  assert.ok(passes.includes("--strip") && passes.includes("--flatten"));
  assert.equal(new Set(passes).size, passes.length);
  for (const pass of passes.filter((pass) => !pass.endsWith("[="))) {
    assertSuccess(run([pass, "-q"], { input: pass === "--assume-go" ? goProgram(0) : input }));
  }
});

test("the manual has every option of --help", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/guide/usage.md"), "utf8");
  const documented = new Set(manual.match(/-[\w-]+/g));
  const listed = help.slice(0, help.indexOf("\nPasses:")).match(/(?<=^ {2}(-\w+, )?)-[\w-]+/gm);
  assert.ok(listed.length > 40);
  assert.deepEqual(listed.filter((name) => !documented.has(name)), []);
});
