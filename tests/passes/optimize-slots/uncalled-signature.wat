;; In a closed world, a function that no call has the type for loses its body. Its reference stays.
;; arguments: --enable-gc --enable-reference-types --closed-world --remove-unused-module-elements --print
(module
  (type $called (func (result i32)))
  (global $held (export "held") funcref (ref.func $held))
  (elem declare func $called)
  (func $helper (result i64) (i64.const 1))
  (func $held (result i64) (call $helper))
  (func $called (type $called) (i32.const 2))
  (func $test (export "test") (result i32) (call_ref $called (ref.func $called))))
;; expected:
;; (module
;;   (type $called (func (result i32)))
;;   (type (;1;) (func (result i64)))
;;   (global $held funcref (ref.func $held))
;;   (export "held" (global $held))
;;   (export "test" (func $test))
;;   (elem (;0;) declare func $called)
;;   (func $held (result i64)
;;     (unreachable))
;;   (func $called (result i32)
;;     (i32.const 2))
;;   (func $test (result i32)
;;     (call_ref $called (ref.func $called))))
