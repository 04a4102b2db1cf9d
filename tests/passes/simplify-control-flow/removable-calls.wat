;; A call that the toolchain has marked goes if its result is unused. Its operands still run, and a
;; used or unmarked call stays.
;; arguments: --vacuum --print
(module
  (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
  (import "env" "next" (func $next (result i32)))
  (elem declare func $plain)
  (@binaryen.removable.if.unused)
  (func $marked (param i32) (result i32) (local.get 0))
  (func $plain (param i32) (result i32) (local.get 0))
  (func (export "run") (result i32)
    (drop (call $marked (call $next)))
    (drop (call $pure (i32.const 1) (ref.func $plain)))
    (drop (@binaryen.removable.if.unused) (call $plain (i32.const 2)))
    (drop (call $plain (i32.const 3)))
    (call $marked (i32.const 4))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 funcref) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
;;   (import "env" "next" (func $next (result i32)))
;;   (export "run" (func 4))
;;   (elem (;0;) declare func $plain)
;;   (@binaryen.removable.if.unused) (func $marked (param i32) (result i32)
;;     (local.get 0))
;;   (func $plain (param i32) (result i32)
;;     (local.get 0))
;;   (func (;4;) (result i32)
;;     (drop (call $next))
;;     (drop (call $plain (i32.const 3)))
;;     (call $marked (i32.const 4))))
