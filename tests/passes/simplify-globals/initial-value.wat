;; A global that is never written, or only with its initial value, becomes immutable. Another value,
;; even -0 for 0, or an export keeps it mutable.
;; arguments: --simplify-globals --print
(module
  (global $never (mut f32) (f32.const 1))
  (global $same (mut f32) (f32.const 0))
  (global $other (mut f32) (f32.const 0))
  (global $exported (export "exported") (mut f32) (f32.const 0))
  (func $test (export "test") (result f32 f32 f32)
    (global.set $same (f32.const 0))
    (global.set $other (f32.const -0))
    (global.get $never) (global.get $same) (global.get $other)))
;; expected:
;; (module
;;   (type (;0;) (func (result f32 f32 f32)))
;;   (global $never f32 (f32.const 1))
;;   (global $same f32 (f32.const 0))
;;   (global $other (mut f32) (f32.const 0))
;;   (global $exported (mut f32) (f32.const 0))
;;   (export "exported" (global $exported))
;;   (export "test" (func $test))
;;   (func $test (result f32 f32 f32)
;;     (global.set $other (f32.const -0))
;;     (global.get $never)
;;     (global.get $same)
;;     (global.get $other)))
