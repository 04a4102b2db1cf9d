;; Inlining stops at the cap on a body's size, even for a function with one caller.
;; arguments: --inlining --inline-max-combined-binary-size=24 --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $fits (call $effect (i32.const 100000)) (call $effect (i32.const 200000)))
  (func $too_much (call $effect (i32.const 300000)) (call $effect (i32.const 400000)))
  (func $test (export "test") (call $fits) (call $too_much)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $too_much
;;     (call $effect (i32.const 300000))
;;     (call $effect (i32.const 400000)))
;;   (func $test
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000))
;;     (call $too_much)))
