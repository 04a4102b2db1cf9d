;; A function that must keep its frame is not merged.
;; arguments: --no-inline=b --merge-similar-functions --print
(module
  (func $a (export "a") (param $x f64) (result f64) (local $t f64)
    (local.set $t (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 1)))
  (func $b (export "b") (param $x f64) (result f64) (local $t f64)
    (local.set $t (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (func $a (param $x f64) (result f64)
;;     (local $t f64)
;;     (local.set $t
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))
;;     (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 1)))
;;   (func $b (param $x f64) (result f64)
;;     (local $t f64)
;;     (local.set $t
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))
;;     (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 2))))
