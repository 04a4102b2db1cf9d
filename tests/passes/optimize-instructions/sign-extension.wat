;; Shifting up and back is an extension, if the counts agree.
;; arguments: --optimize-instructions --enable-sign-ext --print
(module
  (func $equal (export "equal") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 24)))
  (func $unequal (export "unequal") (param $x i32) (result i32)
    (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 23))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "equal" (func $equal))
;;   (export "unequal" (func $unequal))
;;   (func $equal (param $x i32) (result i32)
;;     (i32.extend8_s (local.get $x)))
;;   (func $unequal (param $x i32) (result i32)
;;     (i32.shr_s (i32.shl (local.get $x) (i32.const 24)) (i32.const 23))))
