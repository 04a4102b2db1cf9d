// Types and objects: the type graph, possible contents, slots and scalar replacement.
import { X, also, int, is, locals, mix, nest, program, see, show, times, unrun } from "./parts.mjs";

// Fields that make a struct differ from every other.
const brand = (i) => times(17, (digit) => `(field ${(i >> digit) & 1 ? "f32" : "i64"})`);
const BOX = "(type $box (struct (field (mut i32)) (field (mut anyref))))";
const HOLDER = "(global $held (mut anyref) (ref.null any))";
const hold = (value) => `(if ${see(X)} (then (global.set $held ${value})))`;
const test = (type) => mix(`(ref.test (ref ${type}) (global.get $held))`);
const useTypes = (count) => times(count, (i) => hold(`(struct.new_default $t${i})`) + test(`$t${i}`));
const SPLIT = "--closed-world --type-ssa --gufa-cast-all --minimize-rec-groups --type-merging";

export default {
  "type-chain": (n) =>
    also(program(useTypes(n / 2), HOLDER + times(n / 2, (i) => `(type $t${i} (struct (field (ref null ${i ? `$t${i - 1}` : "any"}))))`)), SPLIT),
  "type-ring": (n) =>
    also(program(useTypes(n / 2), `${HOLDER} (rec ${times(n / 2, (i) => `(type $t${i} (struct (field (ref null $t${(i + 1) % (n / 2)}))))`)})`), SPLIT),
  "twin-type-chains": (n) =>
    also(program(["a", "b"].map((c) => hold(`(struct.new_default $${c}${n / 2})`) + test(`$${c}${n / 2}`)).join(""),
      `${HOLDER} (rec ${["a", "b"].map((c) => `(type $${c}0 (struct))` +
        times(n / 2, (i) => `(type $${c}${i + 1} (struct (field (ref null $${c}${i}))))`)).join("")})`),
    "--closed-world --minimize-rec-groups", "--closed-world --type-merging"),
  "deep-hierarchies": (n) =>
    also(program(useTypes(n / 2), `${HOLDER} (rec ${times(n / 2, (i) => `(type $t${i} (sub ${i % 60 ? `$t${i - 1}` : ""} (struct (field i32))))`)})`), SPLIT),
  "stores-through-the-base": (n) =>
    program(locals(1, "(ref null $base)") + times(n / 2, (i) => `(if ${see(X)} (then (local.set $v0 (struct.new $t${i} ${int(i)}))))
      (if ${see(X)} (then (struct.set $base 0 (local.get $v0) ${int(i)}) ${mix("(struct.get $base 0 (local.get $v0))")}))`),
    `(rec (type $base (sub (struct (field (mut i32))))) ${times(n / 2, (i) => `(type $t${i} (sub $base (struct (field (mut i32)))))`)})`),
  "virtual-calls": (n) =>
    program(times(n / 2, (i) => `(if ${see(X)} (then (global.set $o (struct.new $t${i} (ref.func $f${i})))))
      ${mix("(call_ref $method (global.get $o) (struct.get $base 0 (global.get $o)))")}`),
    `(rec (type $method (func (param (ref $base)) (result i32))) (type $base (sub (struct (field (ref $method)))))
      ${times(n / 2, (i) => `(type $t${i} (sub $base (struct (field (ref $method)))))`)})
      (global $o (mut (ref $base)) (struct.new $base (ref.func $f0))) (elem declare func ${times(n / 2, (i) => `$f${i}`)})
      ${times(n / 2, (i) => `(func $f${i} (type $method) (ref.test (ref $t${i}) (local.get 0)))`)}`),
  "virtual-calls-in-loops": (n) =>
    program(`(local $p (ref $pet)) (if ${see(X)} (then (global.set $o (struct.new $pet ${int(1)}))))` +
      times(n / 4, () => `(local.set $p (global.get $o)) (loop (loop
        ${mix("(call_indirect (type $method) (local.get $p) (struct.get $pet 0 (local.get $p)))")} (br_if 0 ${is(-7)})) (br_if 0 ${is(-8)}))`),
    `(type $pet (struct (field i32))) (type $method (func (param (ref $pet)) (result i32)))
      (global $o (mut (ref $pet)) (struct.new $pet ${int(0)})) (table funcref (elem $a $b))
      (func $a (type $method) ${see(int(1))}) (func $b (type $method) ${see(int(2))})`),
  "many-signatures-exposed": (n) =>
    program("", times(n / 2, (i) => `(type $s${i} (func (param (ref null $t${i})))) (func $f${i} (type $s${i}))
      (table (export "t${i}") 1 funcref) (elem (table ${i}) ${int(0)} func $f${i})`).replace(/^/, times(n / 2, (i) => `(type $t${i} (struct ${brand(i)}))`))),
  "linked-constants": (n) =>
    program(hold(`(global.get $g${n})`) + test("$cell"), `${HOLDER} (type $cell (struct (field anyref) (field anyref)))
      (global $g0 anyref (ref.null any)) ${times(n, (i) => `(global $g${i + 1} (ref $cell) (struct.new $cell (global.get $g${i}) (ref.null any)))`)}
      (export "last" (global $g${n}))`),
  "nested-constant": (n) =>
    program("", `(type $cell (struct (field anyref))) ${times(2, (i) =>
      `(global (export "g${i}") anyref ${nest(n, () => "(struct.new $cell", "(ref.null any)", () => ")")})`)}`),
  "nested-objects": (n) =>
    program(`${nest(n, () => `(struct.new $box ${X}`, "(ref.null any)", () => ")")}
      ${times(n - 1, () => "struct.get $box 1 ref.cast (ref $box)")} struct.get $box 0 local.set $x`, BOX),
  "many-local-objects": (n) =>
    program(locals(n / 4, "(ref null $box)") + times(n / 4, (i) => `(local.set $v${i} (struct.new_default $box))`) +
      times(n / 4, (i) => `(if ${see(X)} (then (struct.set $box 0 (local.get $v${i}) ${see(X)})))`) +
      times(n / 4, (i) => mix(`(struct.get $box 0 (local.get $v${i}))`)), BOX),
  "wide-defaults": (n) =>
    program(times(n / 2, (i) => (i % 2 ? hold("(struct.new_default $wide)") : show(`(struct.get $wide ${i % (n / 20)} (struct.new_default $wide))`))) + test("$wide"),
      `${HOLDER} (type $wide (struct (field ${"(mut i32) ".repeat(n / 20)})))`),
  "list-made-at-start": (n) =>
    also(program(test("$box"), `${BOX} ${HOLDER} (func (export "start") (local $x i32) (loop
      (global.set $held (struct.new $box ${X} (global.get $held)))
      (br_if 0 (i32.ne (local.tee $x (i32.add ${X} ${int(1)})) ${int(n)}))))`), "--eval-ctors=start -O2"),
  "joins-of-deep-types": (n) =>
    unrun(program(times(n / 10, () => hold(`(if (result anyref) ${X} (then (global.get $a)) (else (global.get $b)))`)),
      HOLDER + ["a", "b"].map((c) => `(rec ${times(n / 200, (i) => `(type $${c}${i + 1} (sub ${i ? `$${c}${i}` : ""} (struct (field ${c < "b" ? "i8" : "i16"}))))`)})
        (global $${c} (export "${c}") (mut (ref null $${c}${n / 200})) (ref.null none))`).join(""))),
  "cast-chain": (n) =>
    program(`${hold("(struct.new_default $box)")} ${hold("(ref.i31 (i32.const 1))")} block (result anyref) (global.get $held)
      ${times(n, () => `br_on_cast_fail 0 anyref (ref $box) struct.get $box 1`)} end global.set $held`, BOX + HOLDER),
  "sharpening-loop": (n) =>
    program(`${locals(n / 4 + 1, "anyref")} loop ${times(n / 4, (i) => `(local.set $v${i} (local.get $v${i + 1}))`)}
      (local.set $v${n / 4} (struct.new_default $box)) (br_if 0 (i32.eq ${see(X)} ${int(-1)})) end
      ${mix("(ref.test (ref $box) (local.get $v0))")}`, BOX),
};
