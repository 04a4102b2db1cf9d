;; A function with several callers is inlined only if that is no longer than calling it.
;; arguments: --inlining --print
(module
  (func $small (param $x i32) (result i32) (i32.clz (local.get $x)))
  (func $large (param $x i32) (result i32)
    (i32.mul (i32.xor (i32.rotl (local.get $x) (i32.const 13)) (i32.const 0x12345678)) (i32.const 0x7654321)))
  (func $test (export "test") (param $x i32) (result i32)
    (call $large (call $small (call $large (call $small (local.get $x)))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "test" (func $test))
;;   (func $large (param $x i32) (result i32)
;;     (i32.mul
;;       (i32.xor (i32.rotl (local.get $x) (i32.const 13)) (i32.const 305419896))
;;       (i32.const 124076833)))
;;   (func $test (param $x i32) (result i32)
;;     (call $large (i32.clz (call $large (i32.clz (local.get $x)))))))
