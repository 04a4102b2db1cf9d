;; Flipping a boolean is `eqz` only for an i32: that of an i64 would give the wrong type.
;; arguments: --optimize-instructions --print
(module
  (func $narrow (export "narrow") (param $x i32) (result i32)
    (i32.xor (i32.shr_u (local.get $x) (i32.const 31)) (i32.const 1)))
  (func $wide (export "wide") (param $x i64) (result i64)
    (i64.xor (i64.shr_u (local.get $x) (i64.const 63)) (i64.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i64) (result i64)))
;;   (export "narrow" (func $narrow))
;;   (export "wide" (func $wide))
;;   (func $narrow (param $x i32) (result i32)
;;     (i32.eqz (i32.shr_u (local.get $x) (i32.const 31))))
;;   (func $wide (param $x i64) (result i64)
;;     (i64.xor (i64.shr_u (local.get $x) (i64.const 63)) (i64.const 1))))
