;; Only being zero matters in a condition, but all bits do in a value.
;; arguments: --optimize-instructions --print
(module
  (func $condition (export "condition") (param $x i32) (param $y i32) (result i32)
    (select (local.get $y) (i32.const 9) (i32.ne (local.get $x) (i32.const 0))))
  (func $value (export "value") (param $x i32) (result i32) (i32.eqz (i32.eqz (local.get $x))))
  (func $logic (export "logic") (param $x i32) (result i32) (select (i32.const 0) (i32.const 1) (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "condition" (func $condition))
;;   (export "value" (func $value))
;;   (export "logic" (func $logic))
;;   (func $condition (param $x i32) (param $y i32) (result i32)
;;     (select (local.get $y) (i32.const 9) (local.get $x)))
;;   (func $value (param $x i32) (result i32)
;;     (i32.eqz (i32.eqz (local.get $x))))
;;   (func $logic (param $x i32) (result i32)
;;     (i32.eqz (local.get $x))))
