;; A short loop keeps its code.
;; arguments: --outlining --print
(module
  (func $f0 (export "f0") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $f1 (export "f1") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $f2 (export "f2") (param $x f64) (result f64)
    (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
  (func $near (export "near") (param $x f64) (result f64) (local $i i32)
    (loop $again
      (local.set $x (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
    (local.get $x)))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (export "near" (func $near))
;;   (func $f0 (param $x f64) (result f64)
;;     (call $f2.outlined (local.get $x)))
;;   (func $f1 (param $x f64) (result f64)
;;     (call $f2.outlined (local.get $x)))
;;   (func $f2 (param $x f64) (result f64)
;;     (call $f2.outlined (local.get $x)))
;;   (func $near (param $x f64) (result f64)
;;     (local $i i32)
;;     (loop $again
;;       (local.set $x
;;         (f64.sub
;;           (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;           (f64.const 9)))
;;       (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
;;     (local.get $x))
;;   (func $f2.outlined (param f64) (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
