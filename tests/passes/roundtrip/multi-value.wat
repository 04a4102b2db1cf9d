;; Results that are used in order stay on the stack; the other way round they need locals.
;; arguments: --roundtrip --print
(module
  (import "host" "pair" (func $pair (result i32 i32)))
  (func $in_order (export "in_order") (result i32) (local $a i32) (local $b i32)
    (call $pair) (local.set $b) (local.set $a)
    (i32.sub (local.get $a) (local.get $b)))
  (func $reversed (export "reversed") (result i32) (local $a i32) (local $b i32)
    (call $pair) (local.set $b) (local.set $a)
    (i32.sub (local.get $b) (local.get $a))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 i32)))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "pair" (func $pair (result i32 i32)))
;;   (export "in_order" (func $in_order))
;;   (export "reversed" (func $reversed))
;;   (func $in_order (result i32)
;;     (i32.sub (call $pair)))
;;   (func $reversed (result i32)
;;     (local i32 i32)
;;     (call $pair)
;;     (local.set 0)
;;     (local.set 1)
;;     (i32.sub (local.get 0) (local.get 1))))
