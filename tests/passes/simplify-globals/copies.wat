;; Reads of an immutable copy go to its source. A copy that is written or exported stays.
;; arguments: --simplify-globals --print
(module
  (import "env" "base" (global $base i32))
  (global $copy i32 (global.get $base))
  (global $written (mut i32) (global.get $base))
  (global $exported (export "exported") i32 (global.get $base))
  (func $test (export "test") (result i32 i32)
    (global.get $copy) (global.get $written)
    (global.set $written (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 i32)))
;;   (import "env" "base" (global $base i32))
;;   (global $written (mut i32) (global.get $base))
;;   (global $exported i32 (global.get $base))
;;   (export "exported" (global $exported))
;;   (export "test" (func $test))
;;   (func $test (result i32 i32)
;;     (global.get $base)
;;     (global.get $written)
;;     (global.set $written (i32.const 1))))
