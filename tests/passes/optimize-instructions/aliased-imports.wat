;; A store to another memory may overwrite a load's value, if both are imported: they may be one.
;; arguments: --optimize-instructions --print
(module
  (import "host" "a" (memory $a 1))
  (import "host" "b" (memory $b 1))
  (func $aliased (export "aliased") (param $x i32) (result i32)
    (i32.store $a (i32.const 0) (local.get $x))
    (i32.store $b (i32.const 0) (i32.const 2))
    (i32.load $a (i32.const 0)))
  (func $direct (export "direct") (param $x i32) (result i32)
    (i32.store $b (i32.const 0) (local.get $x))
    (i32.load $b (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (import "host" "a" (memory $a 1))
;;   (import "host" "b" (memory $b 1))
;;   (export "aliased" (func $aliased))
;;   (export "direct" (func $direct))
;;   (func $aliased (param $x i32) (result i32)
;;     (i32.store (i32.const 0) (local.get $x))
;;     (i32.store $b (i32.const 0) (i32.const 2))
;;     (i32.load (i32.const 0)))
;;   (func $direct (param $x i32) (result i32)
;;     (i32.store $b (i32.const 0) (local.get $x))
;;     (local.get $x)))
