;; A handler sees the write that came before the throw, so that write stays in its function.
;; arguments: --outlining --print
(module
  (tag $tag)
  (global $g (export "g") (mut f64) (f64.const 1))
  (func $throw (throw $tag))
  (func $f0 (export "f0") (result f64) (local $t f64)
    (block $caught
      (try_table (catch_all $caught)
        (local.set $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
        (call $throw)))
    (local.get $t))
  (func $f1 (export "f1") (result f64) (local $t f64)
    (block $caught
      (try_table (catch_all $caught)
        (local.set $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
        (call $throw)))
    (local.get $t))
  (func $f2 (export "f2") (result f64) (local $t f64)
    (block $caught
      (try_table (catch_all $caught)
        (local.set $t (f64.sub (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
        (call $throw)))
    (local.get $t)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (result f64)))
;;   (tag $tag)
;;   (global $g (mut f64) (f64.const 1))
;;   (export "g" (global $g))
;;   (export "f0" (func $f0))
;;   (export "f1" (func $f1))
;;   (export "f2" (func $f2))
;;   (func $throw
;;     (throw $tag))
;;   (func $f0 (result f64)
;;     (local f64)
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (local.set 0 (call $f2.outlined))
;;         (call $throw)))
;;     (local.get 0))
;;   (func $f1 (result f64)
;;     (local f64)
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (local.set 0 (call $f2.outlined))
;;         (call $throw)))
;;     (local.get 0))
;;   (func $f2 (result f64)
;;     (local f64)
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (local.set 0 (call $f2.outlined))
;;         (call $throw)))
;;     (local.get 0))
;;   (func $f2.outlined (result f64)
;;     (f64.sub
;;       (f64.div (f64.add (f64.mul (global.get $g) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;       (f64.const 9))))
