;; The engine picks the result of a relaxed operator, so only the strict one folds.
;; arguments: --optimize-instructions --print
(module
  (func $strict (export "strict") (result i32)
    (i32x4.extract_lane 0 (i32x4.trunc_sat_f32x4_s (v128.const f32x4 1 2 3 4))))
  (func $relaxed (result i32)
    (i32x4.extract_lane 0 (i32x4.relaxed_trunc_f32x4_s (v128.const f32x4 1 2 3 4)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (export "strict" (func $strict))
;;   (func $strict (result i32)
;;     (i32.const 1))
;;   (func $relaxed (result i32)
;;     (i32x4.extract_lane 0
;;       (i32x4.relaxed_trunc_f32x4_s (v128.const i32x4 0x3f800000 0x40000000 0x40400000 0x40800000)))))
