;; Without GC there is no `call_ref`, so different callees keep functions apart.
;; arguments: --merge-similar-functions --print
(module
  (func $neg (param f64) (result f64) (f64.neg (local.get 0)))
  (func $abs (param f64) (result f64) (f64.abs (local.get 0)))
  (func $with_neg (export "neg") (param $x f64) (result f64)
    (call $neg (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
  (func $with_abs (export "abs") (param $x f64) (result f64)
    (call $abs (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "neg" (func $with_neg))
;;   (export "abs" (func $with_abs))
;;   (func $neg (param f64) (result f64)
;;     (f64.neg (local.get 0)))
;;   (func $abs (param f64) (result f64)
;;     (f64.abs (local.get 0)))
;;   (func $with_neg (param $x f64) (result f64)
;;     (call $neg
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9))))
;;   (func $with_abs (param $x f64) (result f64)
;;     (call $abs
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))))
