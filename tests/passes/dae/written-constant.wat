;; A constant parameter that is written starts as a local with that value, and what it passes on is
;; no longer known.
;; arguments: --dae --print
(module
  (func $inner (param $n i32) (result i32) (local.get $n))
  (func $outer (param $n i32) (result i32)
    (local.set $n (i32.add (local.get $n) (i32.const 1)))
    (call $inner (local.get $n)))
  (func $test (export "test") (result i32)
    (i32.add (call $outer (i32.const 1000)) (call $outer (i32.const 1000)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (export "test" (func $test))
;;   (func $inner (param $n i32) (result i32)
;;     (local.get $n))
;;   (func $outer (result i32)
;;     (local $n i32)
;;     (local.set $n (i32.const 1000))
;;     (local.set $n (i32.add (local.get $n) (i32.const 1)))
;;     (call $inner (local.get $n)))
;;   (func $test (result i32)
;;     (i32.add (call $outer) (call $outer))))
