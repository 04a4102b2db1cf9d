;; No level turns a `select` or a mask into a branch: cryptographic code relies on it.
;; arguments: -O3 --print
(module
  (func $select (export "select") (param $c i32) (param $x i64) (result i64)
    (select (i64.mul (i64.mul (local.get $x) (local.get $x)) (local.get $x)) (i64.const 5) (local.get $c)))
  (func $mask (export "mask") (param $c i32) (param $x i32) (result i32)
    (i32.and (i32.sub (i32.const 0) (i32.and (local.get $c) (i32.const 1))) (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i64) (result i64)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (export "select" (func $select))
;;   (export "mask" (func $mask))
;;   (func $select (param $c i32) (param $x i64) (result i64)
;;     (select
;;       (i64.mul (i64.mul (local.get $x) (local.get $x)) (local.get $x))
;;       (i64.const 5)
;;       (local.get $c)))
;;   (func $mask (param $c i32) (param $x i32) (result i32)
;;     (i32.and (i32.sub (i32.const 0) (i32.and (local.get $c) (i32.const 1))) (local.get $x))))
