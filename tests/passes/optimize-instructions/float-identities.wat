;; None of these is an identity: each changes a signalling NaN or the sign of a zero.
;; arguments: --optimize-instructions --print
(module
  (func $times_one (export "times_one") (param $x f32) (result f32) (f32.mul (local.get $x) (f32.const 1)))
  (func $plus_zero (export "plus_zero") (param $x f32) (result f32) (f32.add (local.get $x) (f32.const 0)))
  (func $from_zero (export "from_zero") (param $x f32) (result f32) (f32.sub (f32.const 0) (local.get $x)))
  (func $and_back (export "and_back") (param $x f32) (result f32) (f32.demote_f64 (f64.promote_f32 (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (param f32) (result f32)))
;;   (export "times_one" (func $times_one))
;;   (export "plus_zero" (func $plus_zero))
;;   (export "from_zero" (func $from_zero))
;;   (export "and_back" (func $and_back))
;;   (func $times_one (param $x f32) (result f32)
;;     (f32.mul (local.get $x) (f32.const 1)))
;;   (func $plus_zero (param $x f32) (result f32)
;;     (f32.add (local.get $x) (f32.const 0)))
;;   (func $from_zero (param $x f32) (result f32)
;;     (f32.sub (f32.const 0) (local.get $x)))
;;   (func $and_back (param $x f32) (result f32)
;;     (f32.demote_f64 (f64.promote_f32 (local.get $x)))))
