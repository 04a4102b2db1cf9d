;; A constant divisor stays one, because engines divide by it far more quickly.
;; arguments: --merge-similar-functions --print
(module
  (func $a (export "a") (param $x f64) (result i64)
    (i64.div_u (i64.reinterpret_f64 (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))) (i64.const 10)))
  (func $b (export "b") (param $x f64) (result i64)
    (i64.div_u (i64.reinterpret_f64 (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))) (i64.const 7))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result i64)))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (func $a (param $x f64) (result i64)
;;     (i64.div_u
;;       (i64.reinterpret_f64
;;         (f64.sub
;;           (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;           (f64.const 9)))
;;       (i64.const 10)))
;;   (func $b (param $x f64) (result i64)
;;     (i64.div_u
;;       (i64.reinterpret_f64
;;         (f64.sub
;;           (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;           (f64.const 9)))
;;       (i64.const 7))))
