;; One input may differ between the copies: it becomes the result of the arms.
;; arguments: --code-folding --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $x i32)
    (if (local.get $x)
      (then (call $effect (i32.mul (call $input) (i32.const 1000))) (call $effect (i32.const 2000)))
      (else (call $effect (i32.mul (local.get $x) (i32.const 1000))) (call $effect (i32.const 2000))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (call $effect
;;       (i32.mul
;;         (if (result i32) (local.get $x)
;;           (then
;;             (call $input))
;;           (else
;;             (local.get $x)))
;;         (i32.const 1000)))
;;     (call $effect (i32.const 2000))))
