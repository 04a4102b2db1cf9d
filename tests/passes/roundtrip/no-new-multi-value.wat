;; Two values leave an `if`, but the input uses no multi-value, so no flag makes them its results.
;; arguments: --roundtrip -all --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $x i32) (result i32) (local $a i32) (local $b i32)
    (if (local.get $x)
      (then (local.set $a (call $input)) (local.set $b (call $input)))
      (else (local.set $a (i32.const 1)) (local.set $b (i32.const 2))))
    (i32.sub (local.get $a) (local.get $b))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (result i32)
;;     (i32.sub
;;       (if (result i32) (local.get $x)
;;         (then
;;           (call $input)
;;           (local.set $x (call $input)))
;;         (else
;;           (i32.const 1)
;;           (local.set $x (i32.const 2))))
;;       (local.get $x))))
