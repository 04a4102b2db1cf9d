;; Numbers are told apart by their types and bits.
;; arguments: --pool-constants --print
(module
  (import "host" "take" (func $take (param f64 f64 i64)))
  (func $test (export "test")
    (call $take (f64.const 0) (f64.const -0) (i64.const 0x8000000000000000))
    (call $take (f64.const 0) (f64.const -0) (i64.const 0x8000000000000000))
    (call $take (f64.const 0) (f64.const -0) (i64.const 0x8000000000000000))
    (call $take (f64.const 0) (f64.const -0) (i64.const 0x8000000000000000))
    (call $take (f64.const 0) (f64.const -0) (i64.const 0x8000000000000000))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64 f64 i64)))
;;   (type (;1;) (func))
;;   (import "host" "take" (func $take (param f64 f64 i64)))
;;   (global (;0;) f64 (f64.const 0))
;;   (global (;1;) f64 (f64.const -0))
;;   (global (;2;) i64 (i64.const -9223372036854775808))
;;   (export "test" (func $test))
;;   (func $test
;;     (call $take (global.get 0) (global.get 1) (global.get 2))
;;     (call $take (global.get 0) (global.get 1) (global.get 2))
;;     (call $take (global.get 0) (global.get 1) (global.get 2))
;;     (call $take (global.get 0) (global.get 1) (global.get 2))
;;     (call $take (global.get 0) (global.get 1) (global.get 2))))
