;; A local that later code reads comes back as the result.
;; arguments: --outlining --print
(module
  (global $g (export "g") (mut f64) (f64.const 1))
  (func $f0 (export "f0") (result f64) (local $t f64)
    (global.set $g (local.tee $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
    (f64.add (local.get $t) (f64.const 1)))
  (func $f1 (export "f1") (result f64) (local $t f64)
    (global.set $g (local.tee $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
    (f64.mul (f64.const 1) (local.get $t)))
  (func $f2 (export "f2") (result f64) (local $t f64)
    (global.set $g (local.tee $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
    (f64.sub (f64.const 2) (local.get $t))))
;; expected:
;; (module
;;   (type (;0;) (func (result f64)))
;;   (global $g (mut f64) (f64.const 1))
;;   (export "g" (global $g))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (func $f0 (result f64)
;;     (local f64)
;;     (f64.add (local.tee 0 (call $f2.outlined)) (f64.const 1)))
;;   (func $f1 (result f64)
;;     (local f64)
;;     (local.set 0 (call $f2.outlined))
;;     (f64.mul (f64.const 1) (local.get 0)))
;;   (func $f2 (result f64)
;;     (local f64)
;;     (local.set 0 (call $f2.outlined))
;;     (f64.sub (f64.const 2) (local.get 0)))
;;   (func $f2.outlined (result f64)
;;     (local f64)
;;     (global.set $g
;;       (local.tee 0
;;         (f64.sub
;;           (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;           (f64.const 9))))
;;     (local.get 0)))
