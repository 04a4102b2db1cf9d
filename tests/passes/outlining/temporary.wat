;; A local that nothing reads afterwards moves into the function. In $near the loop reads it again.
;; arguments: --outlining --print
(module
  (global $g (export "g") (mut f64) (f64.const 1))
  (global $h (export "h") (mut f64) (f64.const 1))
  (func $f0 (export "f0") (local $t f64)
    (local.set $t (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
    (global.set $g (f64.sub (f64.div (f64.add (f64.mul (f64.mul (local.get $t) (local.get $t)) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
  (func $f1 (export "f1") (local $t f64)
    (local.set $t (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
    (global.set $g (f64.sub (f64.div (f64.add (f64.mul (f64.mul (local.get $t) (local.get $t)) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
  (func $f2 (export "f2") (local $t f64)
    (local.set $t (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
    (global.set $g (f64.sub (f64.div (f64.add (f64.mul (f64.mul (local.get $t) (local.get $t)) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
  (func $near (export "near") (result f64) (local $t f64) (local $i i32) (local $sum f64)
    (local.set $t (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
    (global.set $g (f64.sub (f64.div (f64.add (f64.mul (f64.mul (local.get $t) (local.get $t)) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (loop $again
      (local.set $sum (f64.add (local.get $sum) (local.get $t)))
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
    (local.get $sum)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (result f64)))
;;   (global $g (mut f64) (f64.const 1))
;;   (global $h (mut f64) (f64.const 1))
;;   (export "g" (global $g))
;;   (export "h" (global $h))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (export "near" (func $near))
;;   (func $f0
;;     (local f64)
;;     (call $f2.outlined))
;;   (func $f1
;;     (local f64)
;;     (call $f2.outlined))
;;   (func $f2
;;     (local f64)
;;     (call $f2.outlined))
;;   (func $near (result f64)
;;     (local $t f64)
;;     (local $i i32)
;;     (local $sum f64)
;;     (local.set $t
;;       (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
;;     (global.set $g
;;       (f64.sub
;;         (f64.div
;;           (f64.add (f64.mul (f64.mul (local.get $t) (local.get $t)) (f64.const 3)) (f64.const 5))
;;           (f64.const 7))
;;         (f64.const 9)))
;;     (loop $again
;;       (local.set $sum (f64.add (local.get $sum) (local.get $t)))
;;       (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
;;     (local.get $sum))
;;   (func $f2.outlined
;;     (local f64)
;;     (local.set 0
;;       (f64.div (f64.add (f64.mul (global.get $h) (f64.const 2)) (f64.const 5)) (f64.const 8)))
;;     (global.set $g
;;       (f64.sub
;;         (f64.div
;;           (f64.add (f64.mul (f64.mul (local.get 0) (local.get 0)) (f64.const 3)) (f64.const 5))
;;           (f64.const 7))
;;         (f64.const 9)))))
