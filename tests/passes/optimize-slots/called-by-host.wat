;; Even in a closed world, the target of call.without.effects and a function that is marked as called
;; from JavaScript keep their bodies and their unused parameters.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --print
(module
  (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
  (import "env" "take" (func $take (param funcref)))
  (elem declare func $target $callback)
  (func $target (param i32) (result i32) (i32.const 1))
  (@binaryen.js.called)
  (func $callback (param i64) (result i32) (i32.const 2))
  (func $test (export "test") (result i32)
    (drop (ref.i31 (i32.const 0)))
    (call $take (ref.func $callback))
    (call $pure (i32.const 0) (ref.func $target))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 funcref) (result i32)))
;;   (type (;1;) (func (param funcref)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (type (;3;) (func (param i64) (result i32)))
;;   (type (;4;) (func (result i32)))
;;   (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
;;   (import "env" "take" (func $take (param funcref)))
;;   (export "test" (func $test))
;;   (elem (;0;) declare func $target $callback)
;;   (func $target (param i32) (result i32)
;;     (i32.const 1))
;;   (@binaryen.js.called) (func $callback (param i64) (result i32)
;;     (i32.const 2))
;;   (func $test (result i32)
;;     (drop (ref.i31 (i32.const 0)))
;;     (call $take (ref.func $callback))
;;     (call $pure (i32.const 0) (ref.func $target))))
