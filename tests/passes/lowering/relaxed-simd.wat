;; The operands still run, and other vector instructions stay.
;; arguments: --remove-relaxed-simd --print
(module
  (func $operand (result v128) (i8x16.abs (v128.const i64x2 1 2)))
  (func (export "f") (result v128) (i32x4.relaxed_trunc_f32x4_s (call $operand))))
;; expected:
;; (module
;;   (type (;0;) (func (result v128)))
;;   (export "f" (func 1))
;;   (func $operand (result v128)
;;     (i8x16.abs (v128.const i32x4 0x00000001 0x00000000 0x00000002 0x00000000)))
;;   (func (;1;) (result v128)
;;     (call $operand)
;;     (unreachable)))
;; fuzz-exec: nothing compared, since remove-relaxed-simd changes behaviour
