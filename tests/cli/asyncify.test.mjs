// Asyncify's interface and settings, by running what it makes. The fuzzer covers control flow.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { assertError, assertSuccess, emptyFolder, instantiate, optimize, repeat, run } from "./harness.mjs";

const setting = (text) => `--pass-arg=asyncify-${text}`;
const PRELUDE = `(import "env" "sleep" (func $sleep (param i32) (result i32))) (memory (export "memory") 1)`;

// Runs `main`, unwinding at each sleep, which gives twice its argument. Rewinding passes no arguments.
function drive(bytes, argument, { memory = "memory", Address = Int32Array, env = {} } = {}) {
  const address = Address === Int32Array ? Number : BigInt;
  let unwinds = 0;
  const sleep = (value) => {
    if (exports.asyncify_get_state() === 2) return exports.asyncify_stop_rewind(), 2 * value;
    new Address(exports[memory].buffer, 16, 2).set([32, 4096].map(address));
    exports.asyncify_start_unwind(address(16));
  };
  const exports = instantiate(bytes, { env: { sleep, ...env } });
  let result = exports.main(argument);
  for (; exports.asyncify_get_state() === 1; unwinds++) {
    exports.asyncify_stop_unwind();
    exports.asyncify_start_rewind(address(16));
    result = exports.main(0);
  }
  return { result, unwinds };
}

const verbose = (text, ...args) =>
  assertSuccess(run(["--asyncify", setting("verbose"), "-q", ...args], { input: text })).stdout.toString();

const instrumented = (text, ...args) =>
  [...verbose(text, ...args).matchAll(/^\[asyncify\] (.*) (can change the state due|is in the \w+-list, add)/gm)]
    .map((match) => match[1])
    .sort();

const CHAIN = `${PRELUDE}
  (func $inner (param i32) (result i32) (i32.add (call $sleep (local.get 0)) (local.get 0)))
  (func $outer (param i32) (result i32) (i32.mul (call $inner (local.get 0)) (local.get 0)))
  (func $quiet)
  (func $quiet_caller (export "other") call $quiet)
  (func $main (export "main") (param i32) (result i32) (i32.sub (call $outer (local.get 0)) (local.get 0)))`;

test("it resumes, whichever side the optimizations are on", () => {
  for (const args of [["--asyncify"], ["--asyncify", "-O2"], ["-Oz", "--asyncify"], ["--asyncify", "-O3", "--converge"]])
    assert.deepEqual(drive(optimize(CHAIN, ...args), 5), { result: 70, unwinds: 1 });
});

test("the setters trap if the position is past the end", () => {
  const exports = instantiate(optimize(CHAIN, "--asyncify"), { env: { sleep() {} } });
  const fields = new Int32Array(exports.memory.buffer, 16, 2);
  fields.set([64, 64]);
  exports.asyncify_start_unwind(16);
  fields[0] = -1;
  for (const name of ["stop_unwind", "start_rewind", "stop_rewind", "start_unwind"])
    assert.throws(() => exports[`asyncify_${name}`](16), WebAssembly.RuntimeError);
});

test("a live local is still in the buffer after rewinding, and a dead one never was", () => {
  const text = `${PRELUDE} (func (export "main") (param i32) (result i32) (local i32)
    (i32.store (i32.const 8000) (local.tee 1 (i32.xor (local.get 0) (i32.const 1))))
    (drop (call $sleep (i32.const 0))) (call $report) (local.get 0))`;
  const bytes = optimize(`(import "env" "report" (func $report)) ${text}`, "--asyncify", setting("imports@env.sleep"));
  const exports = instantiate(bytes, {
    env: {
      sleep: () => (exports.asyncify_get_state() ? exports.asyncify_stop_rewind() : exports.asyncify_start_unwind(16)),
      report() {},
    },
  });
  const words = new Int32Array(exports.memory.buffer, 16, 8);
  words.set([24, 48]);
  exports.main(0x7000);
  exports.asyncify_stop_unwind();
  exports.asyncify_start_rewind(16);
  assert.equal(exports.main(0), 0x7000);
  assert.deepEqual([...words], [24, 48, 0x7000, 0, 0, 0, 0, 0]);
});

test("a module may bring its own scheduler", () => {
  const text = `
    (import "asyncify" "start_unwind" (func $start_unwind (param i32)))
    (import "asyncify" "stop_unwind" (func $stop_unwind))
    (import "asyncify" "start_rewind" (func $start_rewind (param i32)))
    (import "asyncify" "stop_rewind" (func $stop_rewind))
    (memory 1) (data (i32.const 16) "\\18\\00\\00\\00\\00\\04")
    (global $sleeping (mut i32) (i32.const 0)) (global $sum (mut i32) (i32.const 0))
    (func $yield
      (global.set $sleeping (i32.eqz (global.get $sleeping)))
      (if (global.get $sleeping) (then (call $start_unwind (i32.const 16))) (else (call $stop_rewind))))
    (func $forever (local $i i32)
      (loop (global.set $sum (i32.add (global.get $sum) (local.tee $i (i32.add (local.get $i) (i32.const 1)))))
        (call $yield) (br 0)))
    (func (export "main") (param $turns i32) (result i32)
      (loop (call $forever) (call $stop_unwind)
        (if (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))
          (then (call $start_rewind (i32.const 16)) (br 1))))
      (global.get $sum))`;
  for (const level of ["-O0", "-O2", "-O3", "-Oz"])
    assert.equal(instantiate(optimize(text, "--asyncify", level, setting("ignore-imports"))).main(10), 55);
  assertError(run(["--asyncify"], { input: `(import "asyncify" "pause" (func))` }), /asyncify\.pause/);
});

test("its scheduler sees the zero that an unfinished call returns", () => {
  const text = `
    (import "asyncify" "start_unwind" (func $start_unwind (param i32)))
    (import "asyncify" "stop_unwind" (func $stop_unwind))
    (memory 1) (data (i32.const 16) "\\18\\00\\00\\00\\00\\04")
    (func $task (export "task") (param i32) (result i32)
      (call $yield) (i32.add (i32.and (local.get 0) (i32.const 7)) (i32.const 8)))
    (func $yield (call $start_unwind (i32.const 16)))
    (func (export "main") (param i32) (result i32)
      (i32.lt_u (call $task (local.get 0)) (i32.const 8)) (call $stop_unwind))`;
  for (const level of ["-O0", "-O2", "-O3", "-Oz"])
    assert.equal(instantiate(optimize(text, "--asyncify", level)).main(3), 1, level);
});

test("the list of imports has wildcards", () => {
  assert.match(verbose(CHAIN), /^\[asyncify\] outer can change the state due to inner$/m);
  assert.deepEqual(instrumented(CHAIN, setting("imports@a.b,*.sl*p")), ["inner", "main", "outer"]);
  assert.deepEqual(instrumented(CHAIN, setting("imports@")), ["inner", "main", "outer"]);
  assert.deepEqual(instrumented(CHAIN, setting("imports@env.sleeper")), []);
  assert.deepEqual(instrumented(CHAIN, setting("ignore-imports")), []);
});

test("the lists of functions", () => {
  for (const name of ["removelist", "blacklist"]) assert.deepEqual(instrumented(CHAIN, setting(`${name}@outer`)), ["inner"]);
  for (const name of ["onlylist", "whitelist"]) assert.deepEqual(instrumented(CHAIN, setting(`${name}@*er`)), ["inner", "outer", "quiet_caller"]);
  const adding = [setting("ignore-imports"), setting("addlist@quiet")];
  assert.deepEqual(instrumented(CHAIN, ...adding), ["quiet"]);
  assert.deepEqual(instrumented(CHAIN, ...adding, setting("propagate-addlist")), ["quiet", "quiet_caller"]);
});

test("a list splits at lines, or else at commas outside brackets", () => {
  const text = `(func $"f(a, b<c, d>)") (func $"operator<") (func $g)`;
  assert.deepEqual(instrumented(text, setting("addlist@f(a, b<c, d>), g")), ["f(a, b<c, d>)", "g"]);
  const path = join(emptyFolder(), "list.txt");
  writeFileSync(path, "\ufeffoperator<\r\n\r\nf(a, b<c, d>)\r\n");
  assert.deepEqual(instrumented(text, setting(`addlist@@${path}`)), ["f(a, b<c, d>)", "operator<"]);
});

test("bad lists", () => {
  const attempt = (...settings) => run(["--asyncify", "-o", "-", ...settings.map(setting)], { input: CHAIN });
  assertError(attempt("addlist@f(a"), /unbalanced brackets/);
  assertError(attempt("removelist@sleep"), /names an import: sleep/);
  assertError(attempt("onlylist@main", "addlist@outer"), /cannot go with/);
  assertError(attempt("removelist@outer", "addlist@out*"), /also on the remove list: outer/);
  assert.equal(assertSuccess(attempt("addlist@absent")).stderr, "warning: asyncify-addlist names no function: absent\n");
});

test("lists name the input's functions, whatever is inlined", () => {
  // wasm-opt would have inlined both callees into main.
  assert.deepEqual(drive(optimize(CHAIN, "-O2", "--asyncify", setting("onlylist@main")), 5), { result: 70, unwinds: 1 });
  const result = assertSuccess(run(["-Oz", "--asyncify", "-o", "-", setting("onlylist@main,outer,inner")], { input: CHAIN }));
  assert.equal(result.stderr, "");
  assert.deepEqual(drive(result.stdout, 5), { result: 70, unwinds: 1 });
  assert.deepEqual(instrumented(CHAIN, "-O2", setting("removelist@outer")), ["inner"]);
});

test("an indirect call suspends only if its table may hold what does", () => {
  const text = (table) => `${PRELUDE} (table ${table} funcref) (elem (i32.const 1) $sleeper $quiet)
    (func $sleeper (result i32) (call $sleep (i32.const 1))) (func $quiet)
    (func $a (export "a") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))
    (func $b (export "b") (param i32) (call_indirect (local.get 0)))`;
  const sealing = "--pass-arg=directize-initial-contents-immutable";
  assert.deepEqual(instrumented(text("3")), ["a", "sleeper"]);
  assert.deepEqual(instrumented(text(`(export "t") 3 3`)), ["a", "b", "sleeper"]);
  assert.deepEqual(instrumented(text(`(export "t") 3 3`), sealing), ["a", "sleeper"]);
  assert.deepEqual(instrumented(text(`(export "t") 3 4`), sealing), ["a", "b", "sleeper"]);
  assert.deepEqual(instrumented(text("3"), setting("ignore-indirect")), ["sleeper"]);
});

test("a listed function's indirect calls are not ignored", () => {
  const text = `${PRELUDE} (table funcref (elem $sleep))
    (func $main (export "main") (param i32) (result i32)
      (i32.add (call_indirect (param i32) (result i32) (local.get 0) (i32.const 0)) (local.get 0)))`;
  const bytes = optimize(text, "--asyncify", setting("ignore-indirect"), setting("addlist@main"));
  assert.deepEqual(drive(bytes, 4), { result: 12, unwinds: 1 });
});

test("asserts trap if a function that is not instrumented is unwound", () => {
  assert.deepEqual(drive(optimize(CHAIN, "--asyncify", setting("asserts")), 5), { result: 70, unwinds: 1 });
  const removed = optimize(CHAIN, "--asyncify", setting("asserts"), setting("removelist@outer"));
  assert.throws(() => drive(removed, 5), WebAssembly.RuntimeError);
});

test("unwinding from a handler traps if it still holds the exception", () => {
  const inCatch = `${PRELUDE} (tag $t) (func (export "main") (param i32)
    try throw $t catch_all (drop (call $sleep (i32.const 1))) rethrow 0 end)`;
  for (const args of [[], ["--translate-to-exnref"]])
    assert.throws(() => drive(optimize(inCatch, ...args, "--asyncify"), 5), WebAssembly.RuntimeError);
  const finished = optimize(inCatch.replace("rethrow 0", ""), "--translate-to-exnref", "--asyncify");
  assert.equal(drive(finished, 5).unwinds, 1);
});

test("the globals may be shared", () => {
  const shared = instantiate(optimize(CHAIN, "--asyncify", setting("export-globals")), { env: { sleep() {} } });
  shared.asyncify_start_rewind(24);
  assert.deepEqual([shared.__asyncify_state.value, shared.__asyncify_data.value], [2, 24]);
  shared.asyncify_stop_rewind();
  const env = { __asyncify_state: shared.__asyncify_state, __asyncify_data: shared.__asyncify_data };
  for (const name of ["import-globals", "relocatable"]) {
    assert.deepEqual(drive(optimize(CHAIN, "--asyncify", setting(name)), 5, { env }), { result: 70, unwinds: 1 });
    assert.equal(shared.__asyncify_data.value, 16);
  }
});

test("the choice of memory", () => {
  const wide = CHAIN.replace(`"memory") 1`, `"memory") i64 1`);
  assert.equal(drive(optimize(wide, "--asyncify"), 5, { Address: BigInt64Array }).result, 70);
  const two = `${CHAIN} (memory (export "second") 1)`;
  assert.equal(drive(optimize(two, "--asyncify"), 5).result, 70);
  assert.equal(drive(optimize(two, "--asyncify", setting("memory@second")), 5, { memory: "second" }).result, 70);
  assertError(run(["--asyncify", setting("memory@third")], { input: two }), /none is exported as third/);
  const secondary = optimize(CHAIN, "--asyncify", setting("in-secondary-memory"), setting("secondary-memory-size@3"), "-S");
  assert.match(secondary.toString(), /\(memory \$asyncify_memory.* 3 3\)[^]*i32\.store \$asyncify_memory/);
  assert.match(optimize("(func)", "--asyncify", "-O2", "-S").toString(), /\(memory .*1 1\)/);
});

test("a function may have more calls than a br_table has entries", () => {
  const text = `${PRELUDE} (func (export "main") (param i32) (result i32)
    (if (i32.eqz (local.get 0)) (then ${repeat(66000, () => "(drop (call $sleep (i32.const 0)))")}))
    (i32.add (call $sleep (i32.const 1)) (call $sleep (local.get 0))))`;
  assert.deepEqual(drive(optimize(text, "--asyncify"), 3), { result: 8, unwinds: 2 });
});
