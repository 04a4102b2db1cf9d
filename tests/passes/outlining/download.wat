;; A gain this small is lost again in compression.
;; arguments: --optimize-for=download --outlining --print
(module
  (func $f0 (export "f0") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $f1 (export "f1") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $f2 (export "f2") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (func $f0 (param $x f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9)))
;;   (func $f1 (param $x f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9)))
;;   (func $f2 (param $x f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
