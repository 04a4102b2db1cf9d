;; An edge that sets a flag goes straight to where the test of that flag leads; an unknown flag is
;; still tested.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $x i32) (local $flag i32)
    (if (local.get $x)
      (then (call $effect (i32.const 1)) (local.set $flag (i32.const 0)))
      (else (local.set $flag (call $input))))
    (if (local.get $flag) (then (call $effect (i32.const 2))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 1)))
;;       (else
;;         (br_if 1 (i32.eqz (call $input)))
;;         (call $effect (i32.const 2))))))
