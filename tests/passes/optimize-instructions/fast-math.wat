;; --fast-math frees only the bits of a NaN: -0 and rounding still count.
;; arguments: --optimize-instructions --fast-math --print
(module
  (func $times_one (export "times_one") (param $x f32) (result f32) (f32.mul (local.get $x) (f32.const 1)))
  (func $times_minus_one (export "times_minus_one") (param $x f32) (result f32) (f32.mul (local.get $x) (f32.const -1)))
  (func $plus_minus_zero (export "plus_minus_zero") (param $x f32) (result f32) (f32.add (local.get $x) (f32.const -0)))
  (func $plus_zero (export "plus_zero") (param $x f32) (result f32) (f32.add (local.get $x) (f32.const 0)))
  (func $two_sums (export "two_sums") (param $x f32) (result f32)
    (f32.add (f32.add (local.get $x) (f32.const 1)) (f32.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param f32) (result f32)))
;;   (export "times_one" (func $times_one))
;;   (export "times_minus_one" (func $times_minus_one))
;;   (export "plus_minus_zero" (func $plus_minus_zero))
;;   (export "plus_zero" (func $plus_zero))
;;   (export "two_sums" (func $two_sums))
;;   (func $times_one (param $x f32) (result f32)
;;     (local.get $x))
;;   (func $times_minus_one (param $x f32) (result f32)
;;     (f32.neg (local.get $x)))
;;   (func $plus_minus_zero (param $x f32) (result f32)
;;     (local.get $x))
;;   (func $plus_zero (param $x f32) (result f32)
;;     (f32.add (local.get $x) (f32.const 0)))
;;   (func $two_sums (param $x f32) (result f32)
;;     (f32.add (f32.add (local.get $x) (f32.const 1)) (f32.const 2))))
