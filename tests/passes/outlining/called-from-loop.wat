;; A function that a loop calls keeps its code too.
;; arguments: --outlining --print
(module
  (func $a (export "a") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $b (export "b") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $c (export "c") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $near (export "near") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $run (export "run") (param $x f64)
    (loop $again
      (br_if $again (f64.eq (call $near (local.get $x)) (f64.const 0.125))))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (type (;1;) (func (param f64)))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (export "near" (func $near))
;;   (export "run" (func $run))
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
;;   (func $run (param $x f64)
;;     (loop $again
;;       (br_if $again (f64.eq (call $near (local.get $x)) (f64.const 0.125)))))
;;   (func $c.outlined (param f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
