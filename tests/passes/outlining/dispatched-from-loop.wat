;; A short function that a loop may call through a table keeps its code. One of another type does not.
;; arguments: --outlining --print
(module
  (table funcref (elem $near $other))
  (func $other (param $x f64) (param i32) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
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
      (br_if $again (f64.eq (call_indirect (param f64) (result f64) (local.get $x) (i32.const 0)) (f64.const 0.125))))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64 i32) (result f64)))
;;   (type (;1;) (func (param f64) (result f64)))
;;   (type (;2;) (func (param f64)))
;;   (table (;0;) 2 2 funcref)
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (export "near" (func $near))
;;   (export "run" (func $run))
;;   (elem (;0;) (i32.const 0) func $near $other)
;;   (func $other (param $x f64) (param i32) (result f64)
;;     (call $c.outlined (local.get $x)))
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
;;       (br_if $again
;;         (f64.eq
;;           (call_indirect (param f64) (result f64) (local.get $x) (i32.const 0))
;;           (f64.const 0.125)))))
;;   (func $c.outlined (param f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
