;; The engine picks the result of a relaxed operator.
;; arguments: --eval-ctors=init
(module
  (global $v (export "v") (mut v128) (v128.const i64x2 0 0))
  (func (export "init") (global.set $v (i32x4.relaxed_trunc_f32x4_s (global.get $v)))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: relaxed SIMD
;;   ...stopping
