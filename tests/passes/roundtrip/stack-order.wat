;; Calls keep their order, so operands that are needed the other way round take a local.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $in_order (export "in_order") (result i32) (local $a i32) (local $b i32)
    (local.set $a (call $input))
    (local.set $b (call $input))
    (i32.sub (local.get $a) (local.get $b)))
  (func $reversed (export "reversed") (result i32) (local $a i32) (local $b i32)
    (local.set $a (call $input))
    (local.set $b (call $input))
    (i32.sub (local.get $b) (local.get $a))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "in_order" (func $in_order))
;;   (export "reversed" (func $reversed))
;;   (func $in_order (result i32)
;;     (i32.sub (call $input) (call $input)))
;;   (func $reversed (result i32)
;;     (local i32)
;;     (local.set 0 (call $input))
;;     (i32.sub (call $input) (local.get 0))))
