;; Both ends of a tail call keep their results if either needs its own.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --enable-tail-call --print
(module
  (import "env" "effect" (func $effect (result i32)))
  (func $inner (result i32) (i31.get_u (ref.i31 (call $effect))))
  (func $outer (result i32) (return_call $inner))
  (func $test (export "test") (result i32) (drop (call $outer)) (call $inner)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "env" "effect" (func $effect (result i32)))
;;   (export "test" (func $test))
;;   (func $inner (result i32)
;;     (i31.get_u (ref.i31 (call $effect))))
;;   (func $outer (result i32)
;;     (return_call $inner))
;;   (func $test (result i32)
;;     (drop (call $outer))
;;     (call $inner)))
