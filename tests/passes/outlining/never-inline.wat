;; A function that must keep its frame keeps its code.
;; arguments: --no-inline=near --outlining --print
(module
  (func $a (export "a") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $b (export "b") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $c (export "c") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $near (export "near") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (export "near" (func $near))
;;   (func $a (param $x f64) (result f64)
;;     (call $c.outlined (local.get $x)))
;;   (func $b (param $x f64) (result f64)
;;     (call $c.outlined (local.get $x)))
;;   (func $c (param $x f64) (result f64)
;;     (call $c.outlined (local.get $x)))
;;   (func $near (param $x f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9)))
;;   (func $c.outlined (param f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
