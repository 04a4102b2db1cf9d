;; Two addresses that are always 8 apart take one parameter; the stored value needs its own.
;; arguments: --merge-similar-functions --print
(module
  (memory (export "memory") 1)
  (func $a (export "a") (param $x f64)
    (f64.store (i32.const 1000) (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (i32.store (i32.const 1008) (i32.const 1)))
  (func $b (export "b") (param $x f64)
    (f64.store (i32.const 2000) (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (i32.store (i32.const 2008) (i32.const 2)))
  (func $c (export "c") (param $x f64)
    (f64.store (i32.const 3000) (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (i32.store (i32.const 3008) (i32.const 5))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64)))
;;   (type (;1;) (func (param f64 i32 i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (func $a (param $x f64)
;;     (call $a.merged (local.get $x) (i32.const 1000) (i32.const 1)))
;;   (func $b (param $x f64)
;;     (call $a.merged (local.get $x) (i32.const 2000) (i32.const 2)))
;;   (func $c (param $x f64)
;;     (call $a.merged (local.get $x) (i32.const 3000) (i32.const 5)))
;;   (func $a.merged (param f64 i32 i32)
;;     (f64.store
;;       (local.get 1)
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))
;;     (i32.store (i32.add (local.get 1) (i32.const 8)) (local.get 2))))
