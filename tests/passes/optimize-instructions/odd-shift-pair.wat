;; A pair of shifts is one instruction only if it extends the sign of a whole number of bytes.
;; arguments: --enable-sign-ext --optimize-instructions --print
(module
  (func $byte (export "byte") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 24)))
  (func $odd (export "odd") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 23)) (i32.const 23))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "byte" (func $byte))
;;   (export "odd" (func $odd))
;;   (func $byte (param $x i32) (result i32)
;;     (i32.extend8_s (local.get $x)))
;;   (func $odd (param $x i32) (result i32)
;;     (i32.shr_s (i32.shl (local.get $x) (i32.const 23)) (i32.const 23))))
