;; Signed division traps on zero and on MIN / -1, and signed remainder only on zero.
;; arguments: --optimize-instructions --print
(module
  (func $by_zero (export "by_zero") (result i32) (i32.div_s (i32.const 1) (i32.const 0)))
  (func $overflow (export "overflow") (result i32) (i32.div_s (i32.const 0x80000000) (i32.const -1)))
  (func $may_overflow (export "may_overflow") (param $x i32) (result i32) (i32.div_s (local.get $x) (i32.const -1)))
  (func $remainder (export "remainder") (result i32) (i32.rem_s (i32.const 0x80000000) (i32.const -1))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "by_zero" (func $by_zero))
;;   (export "overflow" (func $overflow))
;;   (export "may_overflow" (func $may_overflow))
;;   (export "remainder" (func $remainder))
;;   (func $by_zero (result i32)
;;     (i32.div_s (i32.const 1) (i32.const 0)))
;;   (func $overflow (result i32)
;;     (i32.div_s (i32.const -2147483648) (i32.const -1)))
;;   (func $may_overflow (param $x i32) (result i32)
;;     (i32.div_s (local.get $x) (i32.const -1)))
;;   (func $remainder (result i32)
;;     (i32.const 0)))
