;; Shifts stand in for the extensions, and a later pass does not turn them back.
;; arguments: --signext-lowering --optimize-instructions --print
(module
  (func (export "narrow") (param i32) (result i32) (i32.extend8_s (local.get 0)))
  (func (export "wide") (param i64) (result i64) (i64.extend16_s (local.get 0)))
  (func (export "half") (param i64) (result i64) (i64.extend32_s (local.get 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i64) (result i64)))
;;   (export "narrow" (func 0))
;;   (export "wide" (func 1))
;;   (export "half" (func 2))
;;   (func (;0;) (param i32) (result i32)
;;     (i32.shr_s (i32.shl (local.get 0) (i32.const 24)) (i32.const 24)))
;;   (func (;1;) (param i64) (result i64)
;;     (i64.shr_s (i64.shl (local.get 0) (i64.const 48)) (i64.const 48)))
;;   (func (;2;) (param i64) (result i64)
;;     (i64.extend_i32_s (i32.wrap_i64 (local.get 0)))))
