;; A whole construct moves, but not one that returns from its function.
;; arguments: --outlining --print
(module
  (global $g (export "g") (mut f64) (f64.const 1))
  (func $f0 (export "f0") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))))
  (func $f1 (export "f1") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))))
  (func $f2 (export "f2") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))))
  (func $near0 (export "near0") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 4)) (f64.const 5)) (f64.const 8)) (f64.const 9))) (return)))
    (global.set $g (f64.const 0)))
  (func $near1 (export "near1") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 4)) (f64.const 5)) (f64.const 8)) (f64.const 9))) (return)))
    (global.set $g (f64.const 1)))
  (func $near2 (export "near2") (param $c i32)
    (if (local.get $c) (then (global.set $g (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 4)) (f64.const 5)) (f64.const 8)) (f64.const 9))) (return)))
    (global.set $g (f64.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (global $g (mut f64) (f64.const 1))
;;   (export "g" (global $g))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (export "near0" (func $near0))
;;   (export "near1" (func $near1))
;;   (export "near2" (func $near2))
;;   (func $f0 (param $c i32)
;;     (call $f2.outlined (local.get $c)))
;;   (func $f1 (param $c i32)
;;     (call $f2.outlined (local.get $c)))
;;   (func $f2 (param $c i32)
;;     (call $f2.outlined (local.get $c)))
;;   (func $near0 (param $c i32)
;;     (if (local.get $c)
;;       (then
;;         (call $near2.outlined)
;;         (return)))
;;     (global.set $g (f64.const 0)))
;;   (func $near1 (param $c i32)
;;     (if (local.get $c)
;;       (then
;;         (call $near2.outlined)
;;         (return)))
;;     (global.set $g (f64.const 1)))
;;   (func $near2 (param $c i32)
;;     (if (local.get $c)
;;       (then
;;         (call $near2.outlined)
;;         (return)))
;;     (global.set $g (f64.const 2)))
;;   (func $f2.outlined (param i32)
;;     (if (local.get 0)
;;       (then
;;         (global.set $g
;;           (f64.sub
;;             (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;             (f64.const 9))))))
;;   (func $near2.outlined
;;     (global.set $g
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (global.get $g) (f64.const 4)) (f64.const 5)) (f64.const 8))
;;         (f64.const 9)))))
