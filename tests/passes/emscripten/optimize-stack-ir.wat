;; At a shrink level, a long constant that -Oz kept in a local ends up in one again. The copy goes.
;; arguments: --optimize-stack-ir --shrink-level=2 --print
(module
  (func $test (export "test") (param $x f64) (result f64) (local $long f64) (local $copy f64)
    (local.set $long (f64.const 0.1))
    (local.set $copy (local.get $x))
    (f64.mul (f64.add (local.get $copy) (local.get $long)) (local.get $long))
    (f64.sub (local.get $long))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "test" (func $test))
;;   (func $test (param $x f64) (result f64)
;;     (f64.sub
;;       (f64.mul (f64.add (local.get $x) (local.tee $x (f64.const 0.1))) (local.get $x))
;;       (local.get $x))))
