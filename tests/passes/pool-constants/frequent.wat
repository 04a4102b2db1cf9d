;; A long number with many uses, in any functions, gets a global. A short or a rare one does not.
;; arguments: --pool-constants --print
(module
  (import "host" "take" (func $take (param f64 i32)))
  (func $first (export "first")
    (call $take (f64.const 0.1) (i32.const 5))
    (call $take (f64.const 0.1) (i32.const 5))
    (call $take (f64.const 0.1) (i32.const 5)))
  (func $second (export "second")
    (call $take (f64.const 0.1) (i32.const 5))
    (call $take (f64.const 0.1) (i32.const 5))
    (call $take (f64.const 0.2) (i32.const 5))
    (call $take (f64.const 0.2) (i32.const 5))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64 i32)))
;;   (type (;1;) (func))
;;   (import "host" "take" (func $take (param f64 i32)))
;;   (global (;0;) f64 (f64.const 0.1))
;;   (export "first" (func $first))
;;   (export "second" (func $second))
;;   (func $first
;;     (call $take (global.get 0) (i32.const 5))
;;     (call $take (global.get 0) (i32.const 5))
;;     (call $take (global.get 0) (i32.const 5)))
;;   (func $second
;;     (call $take (global.get 0) (i32.const 5))
;;     (call $take (global.get 0) (i32.const 5))
;;     (call $take (f64.const 0.2) (i32.const 5))
;;     (call $take (f64.const 0.2) (i32.const 5))))
