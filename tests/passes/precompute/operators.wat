;; Operators and vectors fold; a trap and relaxed SIMD stay; a NaN is canonical.
;; arguments: --precompute --remove-unused-module-elements -g --print
(module
  (func $folds (export "folds") (result i32 i64 i32 f32)
    (i32.shr_s (i32.const -64) (i32.const 35))
    (i64.rem_s (i64.const 0x8000000000000000) (i64.const -1))
    (i32x4.extract_lane 1 (i32x4.add (i32x4.splat (i32.const 2)) (v128.const i32x4 1 2 3 4)))
    (f32.div (f32.const 0) (f32.const 0)))
  (func $traps (export "traps") (drop (i32.div_s (i32.const 0x80000000) (i32.const -1))))
  (func $relaxed (export "relaxed") (result i32)
    (i32x4.extract_lane 0 (i32x4.relaxed_trunc_f32x4_s (v128.const f32x4 1 2 3 4)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 i64 i32 f32)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result i32)))
;;   (export "folds" (func $folds))
;;   (export "traps" (func $traps))
;;   (export "relaxed" (func $relaxed))
;;   (func $folds (result i32 i64 i32 f32)
;;     (i32.const -8)
;;     (i64.const 0)
;;     (i32.const 4)
;;     (f32.const nan))
;;   (func $traps
;;     (drop (i32.div_s (i32.const -2147483648) (i32.const -1))))
;;   (func $relaxed (result i32)
;;     (i32x4.extract_lane 0
;;       (i32x4.relaxed_trunc_f32x4_s (v128.const i32x4 0x3f800000 0x40000000 0x40400000 0x40800000)))))
