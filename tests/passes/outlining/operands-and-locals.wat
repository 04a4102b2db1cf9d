;; The sites take an operand from the stack, and read different locals in one pattern.
;; $near reads two locals where the others read one twice, so it keeps that part.
;; arguments: --outlining --print
(module
  (func $a (export "a") (param $x f64) (param $y f64) (result f64)
    (f64.neg (local.get $y))
    f64.const 3 f64.mul local.get $x f64.add f64.const 5 f64.div
    f64.const 7 f64.add local.get $x f64.mul f64.const 9 f64.sub)
  (func $b (export "b") (param $x f64) (param $y f64) (result f64)
    (f64.abs (local.get $x))
    f64.const 3 f64.mul local.get $y f64.add f64.const 5 f64.div
    f64.const 7 f64.add local.get $y f64.mul f64.const 9 f64.sub)
  (func $c (export "c") (param $x f64) (param $y f64) (result f64)
    (f64.ceil (local.get $x))
    f64.const 3 f64.mul local.get $x f64.add f64.const 5 f64.div
    f64.const 7 f64.add local.get $x f64.mul f64.const 9 f64.sub)
  (func $near (export "near") (param $x f64) (param $y f64) (result f64)
    (f64.floor (local.get $x))
    f64.const 3 f64.mul local.get $x f64.add f64.const 5 f64.div
    f64.const 7 f64.add local.get $y f64.mul f64.const 9 f64.sub))
;; expected:
;; (module
;;   (type (;0;) (func (param f64 f64) (result f64)))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (export "near" (func $near))
;;   (func $a (param $x f64) (param $y f64) (result f64)
;;     (call $c.outlined (f64.neg (local.get $y)) (local.get $x)))
;;   (func $b (param $x f64) (param $y f64) (result f64)
;;     (call $c.outlined (f64.abs (local.get $x)) (local.get $y)))
;;   (func $c (param $x f64) (param $y f64) (result f64)
;;     (call $c.outlined (f64.ceil (local.get $x)) (local.get $x)))
;;   (func $near (param $x f64) (param $y f64) (result f64)
;;     (f64.sub
;;       (f64.mul
;;         (f64.add
;;           (f64.div
;;             (f64.add (f64.mul (f64.floor (local.get $x)) (f64.const 3)) (local.get $x))
;;             (f64.const 5))
;;           (f64.const 7))
;;         (local.get $y))
;;       (f64.const 9)))
;;   (func $c.outlined (param f64 f64) (result f64)
;;     (f64.sub
;;       (f64.mul
;;         (f64.add
;;           (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (local.get 1)) (f64.const 5))
;;           (f64.const 7))
;;         (local.get 1))
;;       (f64.const 9))))
