// One function with much control flow: the lifter, dominators, the control passes and the back end.
import { ASYNCIFY, X, also, bump, int, is, locals, mix, nest, program, see, show, times } from "./parts.mjs";

const rarely = `(i32.eqz (i32.and ${see(X)} ${int(1023)}))`;
const set = (i, value) => `(local.set $v${i} ${value})`;
const get = (i) => `(local.get $v${i})`;
const useAll = (count) => times(count, (i) => mix(get(i)));
const TAG = "(tag $e (param i32))";

export default {
  "nested-loops": (n) => also(program(nest(n, () => "loop", bump(int(1)), () => `${rarely} br_if 0 end`)), ASYNCIFY),
  "nested-loops-own-counters": (n) =>
    program(locals(n / 4) + nest(n / 4, (i) => `loop ${set(i, `(i32.add ${get(i)} ${X})`)}`, "",
      (i) => `${mix(get(i))} ${rarely} br_if 0 end`)),
  "nested-loops-invariant": (n) =>
    program(`${locals(1)} ${set(0, see(X))}` +
      nest(n, () => "loop", times(n, (i) => show(`(i32.mul ${get(0)} ${int(i + 3)})`)), () => `${rarely} br_if 0 end`)),
  "many-back-edges": (n) =>
    program(`loop ${times(n, (i) => `${mix(int(i))} (br_if 0 (i32.eq ${see(X)} ${int(-1)}))`)} end`),
  "nested-ifs": (n) =>
    also(program(nest(n, (i) => `(i32.ne ${X} ${int(i + 9)}) if`, show(X), (i) => `${mix(int(i))} end`)), ASYNCIFY),
  "nested-ranges": (n) =>
    program(nest(n, (i) => `(i32.lt_u ${X} ${int(n - i)}) if ${show(int(i))}`, "", () => "end")),
  "early-exits": (n) =>
    program(`block ${times(n, (i) => `${mix(see(X))} (br_if 0 ${is(i)})`)} end ${show(X)}`),
  "early-exits-many-values": (n) =>
    program(`${locals(n / 4)} block ${times(n / 4, (i) => `${set(i, see(X))} (br_if 0 ${is(i + 99)})`)} end ${useAll(n / 4)}`),
  "exit-ladder": (n) =>
    program(nest(n, () => "block", times(n, (i) => `(br_if ${i} (i32.eq ${see(X)} ${int(i)}))`), (i) => `end ${mix(int(i))}`)),
  "empty-ladder": (n) =>
    program(nest(n, () => "block", times(n, (i) => `(br_if ${i} (i32.eq ${see(X)} ${int(i)}))`), () => "end")),
  "switch-falling-through": (n) =>
    program(nest(n / 2, () => "block", `(br_table ${times(n / 2, (i) => i)} ${X})`, (i) => `end ${mix(int(i))}`)),
  "switch-of-own-locals": (n) =>
    program(`${locals(n / 4)} block $out ${nest(n / 4, () => "block", `(br_table ${times(n / 4, (i) => i)} ${X})`,
      (i) => `end ${set(i, see(X))} br $out`)} end ${useAll(n / 4)}`),
  "switch-alike-arms": (n) =>
    program(`block $out ${nest(n / 2, () => "block", `(br_table ${times(n / 2, (i) => i)} ${X})`,
      (i) => `end ${show(int(i >> 1))} ${show(X)} br $out`)} end`),
  "state-machine": (n) =>
    program(`${locals(1)} block $out loop $top ${nest(n / 2, () => "block", `(br_table ${times(n / 2, (i) => i)} $out ${get(0)})`,
      (i) => `end ${mix(see(X))} ${set(0, int(n / 2 - i))} br $top`)} end end`),
  "flag-chain": (n) =>
    program(locals(1) + set(0, X) + times(n, (i) =>
      `(if ${get(0)} (then ${show(int(i))} ${set(0, int(1))}) (else ${set(0, int(0))}))`)),
  "same-condition": (n) => program(times(n, (i) => `(if ${X} (then ${show(int(i))}))`)),
  "folding-cascade": (n) =>
    program(locals(1) + times(n, (i) =>
      `(if (i32.eq ${get(0)} ${int(i)}) (then ${set(0, int(i + 1))}) (else ${set(0, see(X))}))`) + mix(get(0))),
  "diamonds-many-locals": (n) =>
    also(program(locals(n / 4) + times(n / 4, (i) => `(if ${see(X)} (then ${set(i, see(X))}))`) + useAll(n / 4)),
      ASYNCIFY, "--spill-pointers"),
  "threaded-many-values": (n) =>
    program(`${locals(n / 4)} block $all (br_if $all ${is(1)}) ${times(n / 4, (i) => set(i, see(X)))}
      block ${times(n / 4, (i) => `(br_if 0 (i32.eq ${see(X)} ${int(i)}))`)} ${show(X)} end end ${useAll(n / 4)}`),
  "interleaved-ranges": (n) =>
    program(`${locals(2)} block $out loop $top ${set(1, see(X))} ${nest(n / 2, () => "block", `(br_table ${times(n / 2, (i) => i)} $out ${get(1)})`,
      (i) => `end ${i % 2 ? `${show(int(i))} ${set(0, get(1))} br $top` : `${show(get(0))} br $out`}`)} end end`),
  "rotating-locals": (n) =>
    program(`${locals(n / 4 + 1)} loop ${times(n / 4, (i) => set(i, get(i + 1)))} ${set(n / 4, see(X))}
      (br_if 0 ${rarely}) end ${mix(get(0))}`),
  "long-equal-arms": (n) =>
    program(((arm) => `(if ${X} (then ${show(int(-1))} ${arm}) (else ${show(int(-2))} ${bump(int(1))} ${arm}))`)(
      times(n, (i) => show(int(i))))),
  "sinking-far": (n) =>
    program(locals(n / 4) + times(n / 4, (i) => set(i, `(i32.mul ${X} ${int(i + 3)})`)) +
      nest(n / 4, () => `${see(X)} if`, times(n / 4, (i) => show(get(i))), () => "end")),
  "nested-results": (n) =>
    program(nest(n, () => `${see(X)} block (result i32)`, X, () => `${see(X)} br_if 0 end i32.add`) + " local.set $x"),
  "nested-try-tables": (n) =>
    also(program(nest(n / 2, () => "block (result i32) try_table (result i32) (catch $e 0)", see(X),
      () => "end call $see end") + " local.set $x", TAG), ASYNCIFY),
  "nested-tries-many-locals": (n) =>
    also(program(locals(n / 4) + nest(n / 4, (i) => `try ${set(i, see(X))}`, "", (i) => `catch_all ${show(get(i))} end`)),
      "--translate-to-exnref", ASYNCIFY),
  "nested-catches": (n) =>
    also(program(nest(n / 2, () => `try ${show(X)} catch_all`, times(n / 2, (i) => `(if ${is(i)} (then rethrow ${i + 1}))`), () => "end")),
      "--translate-to-exnref"),
  "far-delegates": (n) =>
    also(program(nest(n / 2, () => `try ${show(X)}`, "", (i) => `delegate ${i}`)), "--translate-to-exnref"),
  "branches-out-of-tries": (n) =>
    program(`block $out ${nest(n / 2, (i) => `try (br_if $out (i32.eq ${see(X)} ${int(i)}))`, "", () => `catch_all ${show(X)} end`)} end`),
  "many-clauses": (n) =>
    program(`try ${show(X)} ${times(n / 4, (i) => `catch $e${i} ${show(int(i))}`)} end`, times(n / 4, (i) => `(tag $e${i})`)),
  "named-labels": (n) =>
    also(program(nest(n, (i) => `block $b${i}`, times(n, () => `(br_if $b0 ${see(X)})`), () => "end")), "-g -S"),
};
