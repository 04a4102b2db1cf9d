;; Even with --fast-math a NaN may arrive: `!(a < b)` is not `a >= b`, nor `x == x` true.
;; arguments: --optimize-instructions --fast-math --print
(module
  (func $negated (export "negated") (param $a f32) (param $b f32) (result i32)
    (i32.eqz (f32.lt (local.get $a) (local.get $b))))
  (func $itself (export "itself") (param $x f32) (result i32) (f32.eq (local.get $x) (local.get $x)))
  (func $zero (export "zero") (param $x f32) (result f32)
    (if (f32.eq (local.get $x) (f32.const 0)) (then (return (local.get $x))))
    (f32.const 1)))
;; expected:
;; (module
;;   (type (;0;) (func (param f32 f32) (result i32)))
;;   (type (;1;) (func (param f32) (result i32)))
;;   (type (;2;) (func (param f32) (result f32)))
;;   (export "negated" (func $negated))
;;   (export "itself" (func $itself))
;;   (export "zero" (func $zero))
;;   (func $negated (param $a f32) (param $b f32) (result i32)
;;     (i32.eqz (f32.lt (local.get $a) (local.get $b))))
;;   (func $itself (param $x f32) (result i32)
;;     (f32.eq (local.get $x) (local.get $x)))
;;   (func $zero (param $x f32) (result f32)
;;     (if (result f32) (f32.eq (local.get $x) (f32.const 0))
;;       (then
;;         (local.get $x))
;;       (else
;;         (f32.const 1)))))
