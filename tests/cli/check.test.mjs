// `--check`: what it reports, what it counts, and how far it reaches into a function.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertSuccess, emptyFolder, optimize, repeat, run, sample } from "./harness.mjs";

const SUMMARY = /^check: (\d+\.\d)% of (\d+) instructions compared in (\d+) functions; no difference\n$/m;

function summaryOf(input, ...words) {
  const { stderr } = assertSuccess(run([...words, "--check", "-o", "-"], { input }));
  const [, share, count, functions] = stderr.match(SUMMARY).map(Number);
  return { share, count, functions, stderr };
}

// No export reaches $victim. The hidden pass turns its `i32.xor` into an `i32.or`.
const BREAK = "--test-break-meaning=victim";
const WRONG = "(i32.xor (local.get $y) (i32.const -1))";
const holding = (body, fields = "") => `(module
  (import "host" "log" (func $log (param i32)))
  (import "host" "ask" (func $ask (result i32)))
  (type $cell (sub (struct (field (mut i32)))))
  (type $pair (sub $cell (struct (field (mut i32)) (field i32))))
  (memory 1) (global $g (mut i32) (i32.const 0)) (tag $oops (param i32))
  (table funcref (elem $victim))
  ${fields}
  (func $victim (param $x i32) (param $y i32) (param $cell (ref null $cell)) (result i32)
    ${body}
    (i32.const 0)))`;

function differenceIn(input, ...words) {
  const cwd = emptyFolder();
  const result = run([...words, "--check", "-o", "out.wasm"], { input, cwd });
  assert.equal(result.status, 1, result.stderr);
  assert.deepEqual(readdirSync(cwd), ["out.wasm.reproducer.wasm"], result.stderr);
  return { ...result, cwd };
}

test("it ends with one line, and changes nothing in the output", () => {
  for (const level of ["-O1", "-O2", "-Oz"]) {
    const { stdout, stderr } = assertSuccess(run([level, "--check", "-o", "-"], { input: sample() }));
    assert.match(stderr, SUMMARY);
    const note = level === "-Oz" ? "check: compared only from the exports: propagate-ranges\n" : "";
    assert.equal(stderr.slice(0, stderr.search(/^check: \d/m)), note);
    assert.equal(stderr.slice(note.length).split("\n").length, 2);
    assert.deepEqual(stdout, optimize(sample(), level));
  }
  assert.equal(run(["-O2", "--check", "-q", "-o", "-"], { input: sample() }).stderr, "");
});

test("it names the function and the pass, and its reproducer is small and works", () => {
  const others = repeat(200, (i) => `(func (export "f${i}") (call $log (i32.const ${i})))`);
  const input = holding(`(return ${WRONG})`, others);
  const { stderr, cwd } = differenceIn(input, "-tnh", "--vacuum", BREAK, "--code-folding");
  assert.match(stderr, /error: in function 202 \(victim\): --check: test-break-meaning changes/);
  assert.match(stderr, /given \(i32 \d+, i32 \d+, .*it returns \(i32 -\d+\) before, and returns \(i32 -1\) after/);
  assert.ok(readFileSync(join(cwd, "out.wasm.reproducer.wasm")).length < 200);
  const words = stderr.match(/^ {4}wasm-opt-c (.*)$/m)[1].split(" ");
  assert.deepEqual(words, ["out.wasm.reproducer.wasm", "--traps-never-happen", BREAK, "--check"]);
  assert.match(run(words, { cwd }).stderr, /--check: test-break-meaning changes/);
});

test("it says what differed", () => {
  const cases = [
    [`(call $log ${WRONG})`, /calls function 0 with \(i32 -\d+\) before, and calls function 0 with \(i32 -1\)/],
    [`(i32.store (i32.const 64) ${WRONG})`, /the word at 64 of memory 0 holds i32 -\d+ before, and i32 -1 after/],
    [`(global.set $g ${WRONG}) (unreachable)`, /traps \(at unreachable\), but global 0 holds/],
    [`(struct.set $cell 0 (local.get $cell) ${WRONG})`, /field or element 0 of an object holds/],
    [`(throw $oops ${WRONG})`, /throws \(exception \{i32 -\d+\}\) before/],
    [`(call $keep (struct.new $cell ${WRONG}))`, /with \(object \{i32 -\d+\}\) before/],
    [`(drop (i32.div_u (i32.const 1) (i32.add ${WRONG} (i32.const 1))))`, /returns \(i32 0\) before, and traps/],
    [`(loop $again (br_if $again (i32.eq ${WRONG} (i32.const -1))))`, /and runs on and on after/],
  ];
  for (const [body, pattern] of cases) {
    assert.match(differenceIn(holding(body, "(func $keep (param anyref))"), BREAK).stderr, pattern);
  }
});

test("it steers to code that chance would not reach", () => {
  const wrong = `(return ${WRONG})`;
  const under = (condition) => `(if ${condition} (then ${wrong}))`;
  const bodies = [
    under("(i32.eq (i32.add (local.get $x) (i32.const 7)) (i32.const 0x12345679))"),
    under("(i32.eq (i32.load16_u offset=3 (i32.load (local.get $x))) (i32.const 0xbeef))"),
    under("(i32.and (i32.eq (call $ask) (i32.const 77)) (i32.eq (call $ask) (i32.const -5)))"),
    under("(f64.eq (f64.load (local.get $x)) (f64.const 1.25))"),
    under("(i32.eq (struct.get $pair 1 (ref.cast (ref $pair) (local.get $cell))) (i32.const 99))"),
    under("(ref.is_null (local.get $cell))"),
    `(block $out (block $in (br_table $out $out $out $in $out (i32.sub (global.get $g) (i32.const 900)))) ${wrong})`,
    `(block $out (drop (block $caught (result i32) (try_table (catch $oops $caught) (call $log (i32.const 1))) (br $out))) ${wrong})`,
    `(try (do (call $log (i32.const 1))) (catch_all ${wrong}))`,
    `(loop $next (br_if $next (local.tee $x (i32.sub (local.get $x) (i32.const 1))))) ${under("(i32.eq (global.get $g) (i32.const 5))")}`,
  ];
  for (const body of bodies) differenceIn(holding(body), BREAK);
});

test("it makes accesses meet, and tables take negative indices", () => {
  // The two sides differ only if the value is not zero.
  const unless = (value) => `(return (i32.xor ${value} (i32.const -1)))`;
  const bodies = [
    [
      `(struct.set $cell 0 (local.get $cell) (i32.const 0))
       (struct.set $cell 0 (global.get $other) (i32.const 1))
       ${unless("(struct.get $cell 0 (local.get $cell))")}`,
      "(global $other (mut (ref null $cell)) (ref.null none))",
    ],
    [
      `(block $out (block $in (br_table $out $in (local.get $x)))
         ${unless("(i32.shr_u (local.get $x) (i32.const 31))")})`,
    ],
  ];
  for (const [body, fields] of bodies) differenceIn(holding(body, fields), BREAK);
  differenceIn(
    `(module (import "a" "g" (global $a (mut i32))) (import "b" "g" (global $b (mut i32)))
       (func $victim (result i32)
         (global.set $a (i32.const 0)) (global.set $b (i32.const 1)) ${unless("(global.get $a)")}))`,
    BREAK,
  );
});

test("it runs the callees that were inlined", () => {
  const input = holding("(call $log (call $part (local.get $y)))", `(func $part (param $y i32) (result i32) ${WRONG})`);
  assert.match(differenceIn(input, "--inlining", BREAK).stderr, /test-break-meaning changes/);
});

test("a run that breaks an assumption shows nothing", () => {
  const cases = [
    [`(global.set $g ${WRONG}) (unreachable)`, "-tnh"],
    [`(i32.store (i32.const 64) ${WRONG})`, "--low-memory-unused"],
    [`(f32.store (local.get $x) (f32.div (f32.const 0) (f32.const 0))) (return ${WRONG})`, "--fast-math"],
  ];
  for (const [body, flag] of cases) {
    differenceIn(holding(body), BREAK);
    assert.equal(summaryOf(holding(body), BREAK, flag).share, 0);
  }
});

test("it counts only what ran up to an event, among the functions that are reachable", () => {
  const halves = (rest) => `(module (import "host" "log" (func $log (param i32)))
    (func $unused (call $log (i32.const 1)))
    (func (export "run") (param i32) (call $log (i32.const 1)) (call $log (i32.const 2)) ${rest}))`;
  const rests = [
    "(loop (drop (i32.const 1)) (br 0))",
    "(drop (i32.div_u (i32.const 1) (i32.const 0)))",
  ];
  for (const rest of rests) {
    const { share, count, functions } = summaryOf(halves(rest), "-O1");
    assert.deepEqual([share, count, functions], [50, 8, 1]);
  }
  assert.equal(summaryOf(halves("(if (i32.const 0) (then (call $log (i32.const 3))))"), "-O1").share, 75);
  assert.equal(summaryOf(halves(""), "-O1").share, 100);
  assert.equal(summaryOf(halves(""), "--strip-debug").share, 0);
});

test("it says which passes it compared otherwise, or not at all", () => {
  const input = `(module (func $three (result i32) (i32.const 3))
    (func (export "run") (result i32) (i32.add (call $three) (i32.const 1))))`;
  assert.match(summaryOf(input, "--gufa").stderr, /^check: compared only from the exports: gufa\ncheck: 0.0%/);
  assert.match(summaryOf(input, "--log-execution").stderr, /^check: not compared: log-execution\ncheck: 0.0%/);
});

test("a step that knows the whole module is compared from the exports", () => {
  const input = `(module (func $victim (export "run") (param $y i32) (result i32) ${WRONG}))`;
  assert.match(
    differenceIn(input, "--gufa", BREAK).stderr,
    /--check: .*test-break-meaning changes behaviour: the export "run" differs/,
  );
});

test("a parameter may be constant though it stays", () => {
  const input = `(module (import "host" "log" (func $log (param i32)))
    (func $inner (param i32 i32) (call $log (local.get 0)) (call $log (local.get 1)))
    (func (export "shares_type") (param i32 ${repeat(30, () => "i32")}))
    (func $outer (param i32 ${repeat(30, () => "i32")})
      ${repeat(30, (i) => `(call $log (local.get ${i + 1}))`)}
      (call $inner (local.get 0) (local.get 1)))
    (func (export "run") (param i32) (call $outer (i32.const 7) ${repeat(30, () => "(local.get 0)")})))`;
  const text = optimize(input, "--dae", "-g", "-S").toString();
  assert.match(text, /\$inner \(param i32\)/);
  assert.match(text, /\$outer\s+\(param(\s+i32){31}\)/);
  assert.equal(summaryOf(input, "--dae").share, 100);
});

test("the answer is the same for any number of threads", () => {
  const many = repeat(300, (i) => `(func (export "f${i}") (param i32)
    (if (i32.eq (i32.mul (local.get 0) (local.get 0)) (i32.const ${i})) (then (call $log (i32.const ${i})))))`);
  const input = holding(`(return ${WRONG})`, many);
  assert.deepEqual(summaryOf(input, "-Oz", "-j1"), summaryOf(input, "-Oz", "-j5"));
  assert.equal(differenceIn(input, BREAK, "-j1").stderr, differenceIn(input, BREAK, "-j5").stderr);
});
