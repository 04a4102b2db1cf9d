;; Constants gather across sums and products, and a term cancels against itself only.
;; arguments: --optimize-instructions --print
(module
  (func $gathered (export "gathered") (param $x i32) (result i32)
    (i32.add (i32.add (local.get $x) (i32.const 3)) (i32.const 4)))
  (func $product (export "product") (param $x i32) (result i32)
    (i32.mul (i32.mul (local.get $x) (i32.const 3)) (i32.const 5)))
  (func $cancelled (export "cancelled") (param $x i32) (param $y i32) (result i32)
    (i32.sub (i32.add (local.get $x) (local.get $y)) (local.get $y)))
  (func $kept (export "kept") (param $x i32) (param $y i32) (result i32)
    (i32.sub (i32.mul (local.get $x) (local.get $y)) (local.get $y))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (export "gathered" (func $gathered))
;;   (export "product" (func $product))
;;   (export "cancelled" (func $cancelled))
;;   (export "kept" (func $kept))
;;   (func $gathered (param $x i32) (result i32)
;;     (i32.add (local.get $x) (i32.const 7)))
;;   (func $product (param $x i32) (result i32)
;;     (i32.mul (local.get $x) (i32.const 15)))
;;   (func $cancelled (param $x i32) (param $y i32) (result i32)
;;     (local.get $x))
;;   (func $kept (param $x i32) (param $y i32) (result i32)
;;     (i32.sub (i32.mul (local.get $x) (local.get $y)) (local.get $y))))
