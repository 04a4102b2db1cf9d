// Many functions, globals, segments and names: the module passes, the reader and the writer.
import { ASYNCIFY, X, also, binary, bump, bytes, int, is, mix, program, repeat, section, see, show, sized, times, leb, unrun, vector } from "./parts.mjs";

const unary = (name, body) => `(func $${name} (param $x i32) (result i32) ${body})`;
const callAll = (n) => times(n, (i) => mix(`(call $f${i} ${X})`));
const table = (n) => `(table funcref (elem ${times(n, (i) => `$f${i}`)}))`;
const INDIRECT = `(call_indirect (param i32) (result i32) ${X} (i32.and ${X} ${int(7)}))`;
// Long enough not to be inlined, and shallow when it runs.
const link = (next) => `(if (result i32) ${is(-7)} (then (i32.add (call $${next} ${see(X)}) (call $${next} ${X}))) (else ${X}))`;
const ints = (count) => "i32 ".repeat(count);

export default {
  "many-callees": (n) => also(program(callAll(n), times(n, (i) => unary(`f${i}`, `(if ${is(i)} (then ${show(X)})) ${X}`))), ASYNCIFY),
  "hot-calls-of-a-long-callee": (n) =>
    program(`(loop (loop ${times(n / 2, () => mix(`(call $f ${X})`))} (br_if 0 ${is(-7)})) (br_if 0 ${is(-8)}))`,
      unary("f", `(if ${is(-9)} (then ${times(n / 2, (i) => show(int(i)))} unreachable)) ${X}`)),
  "single-caller-chain": (n) =>
    program(callAll(1), times(n, (i) => unary(`f${i}`, `(if ${is(-i - 1)} (then ${bump(`(call $f${i + 1} ${see(X)})`)})) ${X}`)) + unary(`f${n}`, X)),
  "doubling-calls": (n) =>
    program(`(if ${is(-7)} (then ${callAll(1)}))`, times(n, (i) => unary(`f${i}`, `(call $f${i + 1} (call $f${i + 1} ${X}))`)) + unary(`f${n}`, see(X))),
  "twin-chains": (n) =>
    program(mix(`(call $a0 ${X})`) + mix(`(call $b0 ${X})`), ["a", "b"].map((c) =>
      times(n / 2, (i) => unary(c + i, link(c + (i + 1)))) + unary(c + n / 2, X)).join("")),
  "call-ring": (n) => also(program(callAll(1), times(n, (i) => unary(`f${i}`, link(`f${(i + 1) % n}`)))), ASYNCIFY),
  "constant-passed-down": (n) =>
    program(mix(`(call $f0 ${X} ${int(5)})`), times(n + 1, (i) => `(func $f${i} (param $x i32) (param $c i32) (result i32) ${i === n ? "(local.get $c)" :
      `(if (result i32) ${is(-7)} (then (call $f${i + 1} (call $f${i + 1} ${X} (local.get $c)) (local.get $c))) (else ${X}))`})`)),
  "similar-functions": (n) =>
    also(program(mix(INDIRECT), table(n / 2) + times(n / 2, (i) => unary(`f${i}`,
      `${times(20, (k) => show(int((i >> k % 16) & 1 ? k : 1000 + i % (k + 2))))} ${X}`))), "--fpcast-emu"),
  "differing-callees": (n) =>
    program(mix(INDIRECT), table(n) + times(n, (i) => unary(`f${i}`, `${show(X)} ${show(X)} (call $i${i % (n / 4)} ${X})`)),
      times(n / 4, (i) => `(import "host" "i${i}" (func $i${i} (param i32) (result i32)))`)),
  "many-contexts": (n) =>
    also(program(times(n, (i) => mix(`(call $f ${int(i)})`)), unary("f", `${times(9, () => bump(see(X)))} ${X}`)), "--monomorphize"),
  "paired-contexts": (n) =>
    also(program(times(n, (i) => mix(`(call $f${i} (global.get $g${i}))`)),
      times(n, (i) => `(global $g${i} i32 ${int(i)}) ${unary(`f${i}`, see(X))}`)), "--monomorphize"),
  "inlined-locals": (n) =>
    also(program(times(n / 2, () => mix(`(call $f ${X})`)), unary("f", `(local ${ints(n / 4)}) ${X}`)), "--inlining"),
  "indirect-everywhere": (n) =>
    also(program(mix(INDIRECT), table(n) + times(n, (i) => unary(`f${i}`, `(if ${is(-i - 1)} (then ${bump(INDIRECT)})) ${see(X)}`))), ASYNCIFY, "--gufa"),
  "many-tables": (n) =>
    also(program(times(n / 4, (i) => mix(`(call_indirect $t${i} (param i32) (result i32) ${X} ${int(0)})`)),
      times(n / 4, (i) => `(table $t${i} funcref (elem $see))`)), "--gufa"),
  "huge-empty-tables": (n) =>
    unrun(program(times(n / 100, (i) => mix(`(call_indirect $t${i} (param i32) (result i32) ${X} ${X})`)),
      times(n / 100, (i) => `(table $t${i} 10_000_000 funcref) (elem (table $t${i}) ${int(9_999_999)} func $see)`) + `(func (export "c"))`),
    "--eval-ctors=c"),
  "many-element-segments": (n) =>
    program(times(n, (i) => mix(`(call_indirect (param i32) (result i32) ${X} ${int(i)})`)),
      `(table ${n} funcref) ${times(n, (i) => `(elem ${int(n - 1 - i)} $see)`)}`),
  "global-chain": (n) =>
    program(mix(`(global.get $g${n})`), `(global $g0 i32 (global.get $base))` +
      times(n, (i) => `(global $g${i + 1} i32 (i32.add (global.get $g${i}) ${int(1)}))`), `(import "host" "base" (global $base i32))`),
  "guarded-global-chain": (n) =>
    program(times(n, (i) => `(if (global.get $g${i + 1}) (then (global.set $g${i} ${int(1)})))`) + mix("(global.get $g0)"),
      times(n + 1, (i) => `(global $g${i} (mut i32) ${int(0)})`)),
  "run-once-functions": (n) =>
    program(times(n / 2, (i) => `(call $f${i}) (if ${X} (then (call $f${i})))`), times(n / 2, (i) => `(global $g${i} (mut i32) ${int(0)})
      (func $f${i} (if (global.get $g${i}) (then return)) (global.set $g${i} ${int(1)}) ${i ? `(call $f${i - 1})` : ""} ${show(int(i))})`)),
  "overlapping-data": (n) => program("", times(n / 2, (i) => `(data ${int(n - i)} "${i}\\00\\00 overlaps the next")`)),
  "sparse-data": (n) => also(program("", `(data ${int(0)} "${`x${"\\00".repeat(15)}`.repeat(n)}")`), "--limit-segments"),
  "sparse-passive-data": (n) =>
    program(times(n / 10, (i) => `(memory.init $d ${int(i)} ${int(i)} ${int(4 * n - i)})`) + times(n / 10, () => `(if ${is(-1)} (then (data.drop $d)))`),
      `(data $d "${`x${"\\00".repeat(39)}`.repeat(n / 10)}")`),
  "many-imports": (n) =>
    also(program("", times(n / 2, (i) => `(export "e${i}" (func $i${i}))`),
      times(n / 2, (i) => `(import "env" "${i % 2 ? "same" : `invoke_${i}`}" (func $i${i} (param i64 ${times(17, (d) => ((i >> d) & 1 ? "f32" : "f64"))})))`)),
    "--legalize-js-interface", "--post-emscripten --minify-imports-and-exports"),
  "many-constructors": (n) =>
    also(program("", times(n / 10, (i) => `(func (export "c${i}") (i32.store ${int(64 * i)} ${int(i + 1)}))`)),
      `--eval-ctors=${times(Math.min(n / 10, 15000), (i) => `c${i}`).replaceAll("\n", ",")}`),
  "many-strings": (n) =>
    unrun(program(times(n / 2, (i) => show(`(string.measure_wtf16 (string.const "${i >> 1}"))`))), "--string-lowering"),
  "many-memories": (n) =>
    unrun(program(times(n, (i) => `(i32.store ${1 + (i % (n / 200))} ${X} ${see(X)})`), times(n / 200, () => "(memory 1)")),
      "--multi-memory-lowering-with-bounds-checks"),
  "one-name-for-all": (n) =>
    also(program(mix(INDIRECT), table(n) + times(n, (i) => `(func $f${i} (@name "same") (param $x i32) (result i32) ${see(X)})`)),
      "-g -S", "-g --asyncify --pass-arg=asyncify-removelist@same", "-g --report=report.html"),
  "long-name-often-used": (n) =>
    also(program(times(n, () => "(call $f)"), `(func $f (@name "${"n".repeat(n)}") ${show(int(1))})`), "-g -S"),
  "many-custom-sections": (n) => also(binary(repeat(10 * n, section(0, sized("name"), [1, 1, 0]))), "-g -S"),
  "many-locals-declared": (n) =>
    binary(section(1, [1, 0x60, 0, 0]), section(3, vector(n / 100, [0])),
      section(9, [1, 1, 0], leb(n / 100), ...Array.from({ length: n / 100 }, (_, i) => leb(i))),
      section(10, vector(n / 100, sized([1], leb(n / 2), [0x7f, 0x0b])))),
  "wide-signatures": (n) =>
    program(times(100, () => X) + times(n / 4, () => " call $wide") + times(100, () => " drop"), "",
      `(import "host" "wide" (func $wide (param ${ints(100)}) (result ${ints(100)})))`),
  "wide-table-branch": (n) =>
    program(`(block (result ${ints(n / 200)}) ${times(n / 200, () => X)} (br_table ${"0 ".repeat(n / 2)} ${X})) ${"drop ".repeat(n / 200)}`),
  "many-modules": (n) => unrun(bytes("\0asm\x0d\0\x01\0", repeat(n / 10, section(1, binary())))),
};
