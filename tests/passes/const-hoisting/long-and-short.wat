;; A long constant with several uses is kept in a local; a short one is not.
;; arguments: --const-hoisting --print
(module
  (import "host" "take" (func $take (param i64 i32)))
  (func $test (export "test")
    (call $take (i64.const 0x123456789abcdef) (i32.const 5))
    (call $take (i64.const 0x123456789abcdef) (i32.const 5))
    (call $take (i64.const 0x123456789abcdef) (i32.const 5))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64 i32)))
;;   (type (;1;) (func))
;;   (import "host" "take" (func $take (param i64 i32)))
;;   (export "test" (func $test))
;;   (func $test
;;     (local i64)
;;     (call $take (local.tee 0 (i64.const 81985529216486895)) (i32.const 5))
;;     (call $take (local.get 0) (i32.const 5))
;;     (call $take (local.get 0) (i32.const 5))))
