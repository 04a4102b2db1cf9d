;; A long constant is known to later steps, and written in its shorter form.
;; arguments: --precompute --shrink-level=1 -g --print
(module
  (func $run (export "run") (result f64 v128 i32)
    (f64.convert_i32_s (i32.const 3))
    (i32x4.splat (i32.const 3))
    (f64.lt (f64.convert_i32_s (i32.const 3)) (f64.const 4))))
;; expected:
;; (module
;;   (type (;0;) (func (result f64 v128 i32)))
;;   (export "run" (func $run))
;;   (func $run (result f64 v128 i32)
;;     (f64.convert_i32_s (i32.const 3))
;;     (i32x4.splat (i32.const 3))
;;     (i32.const 1)))
