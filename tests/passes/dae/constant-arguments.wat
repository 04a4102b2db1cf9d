;; A constant that every call passes moves into the callee, even by way of another parameter.
;; Floats are the same only if their bits are.
;; arguments: --dae --print
(module
  (func $inner (param $same i32) (param $zero f32) (result f32)
    (f32.copysign (f32.convert_i32_s (local.get $same)) (local.get $zero)))
  (func $outer (param $same i32) (result f32)
    (call $inner (local.get $same) (f32.const -0)))
  (func $test (export "test") (result f32)
    (f32.sub (call $outer (i32.const 1000)) (call $inner (i32.const 1000) (f32.const 0)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 f32) (result f32)))
;;   (type (;1;) (func (param i32) (result f32)))
;;   (type (;2;) (func (result f32)))
;;   (type (;3;) (func (param f32) (result f32)))
;;   (export "test" (func $test))
;;   (func $inner (param $zero f32) (result f32)
;;     (f32.copysign (f32.convert_i32_s (i32.const 1000)) (local.get $zero)))
;;   (func $outer (result f32)
;;     (call $inner (f32.const -0)))
;;   (func $test (result f32)
;;     (f32.sub (call $outer) (call $inner (f32.const 0)))))
