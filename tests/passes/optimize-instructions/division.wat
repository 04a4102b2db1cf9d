;; Unsigned division by a power of two is a shift. Signed division rounds the other way.
;; arguments: --optimize-instructions --print
(module
  (func $unsigned (export "unsigned") (param $x i32) (result i32) (i32.div_u (local.get $x) (i32.const 8)))
  (func $remainder (export "remainder") (param $x i32) (result i32) (i32.rem_u (local.get $x) (i32.const 8)))
  (func $signed (export "signed") (param $x i32) (result i32) (i32.div_s (local.get $x) (i32.const 8))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "unsigned" (func $unsigned))
;;   (export "remainder" (func $remainder))
;;   (export "signed" (func $signed))
;;   (func $unsigned (param $x i32) (result i32)
;;     (i32.shr_u (local.get $x) (i32.const 3)))
;;   (func $remainder (param $x i32) (result i32)
;;     (i32.and (local.get $x) (i32.const 7)))
;;   (func $signed (param $x i32) (result i32)
;;     (i32.div_s (local.get $x) (i32.const 8))))
