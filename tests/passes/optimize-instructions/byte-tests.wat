;; For size, a masked byte is compared by its sign extension, if the constant has no sign bit.
;; arguments: --enable-sign-ext -s 1 --optimize-instructions --print
(module
  (func $letter (export "letter") (param $x i32) (result i32)
    (i32.eq (i32.and (local.get $x) (i32.const 255)) (i32.const 127)))
  (func $high (export "high") (param $x i32) (result i32)
    (i32.eq (i32.and (local.get $x) (i32.const 255)) (i32.const 128)))
  (func $condition (export "condition") (param $x i32) (param $y i32) (param $z i32) (result i32)
    (select (local.get $y) (local.get $z) (i32.and (local.get $x) (i32.const 65535)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i32 i32 i32) (result i32)))
;;   (export "letter" (func $letter))
;;   (export "high" (func $high))
;;   (export "condition" (func $condition))
;;   (func $letter (param $x i32) (result i32)
;;     (i32.eq (i32.extend8_s (local.get $x)) (i32.const 127)))
;;   (func $high (param $x i32) (result i32)
;;     (i32.eq (i32.and (local.get $x) (i32.const 255)) (i32.const 128)))
;;   (func $condition (param $x i32) (param $y i32) (param $z i32) (result i32)
;;     (select (local.get $y) (local.get $z) (i32.extend16_s (local.get $x)))))
