;; Functions are merged only if what the toolchain says of them, and of their calls, agrees.
;; arguments: --duplicate-function-elimination --print
(module
  (import "m" "f" (func $f (result i32)))
  (func $plain (result i32) (call $f))
  (@binaryen.idempotent) (func $once (result i32) (call $f))
  (@binaryen.idempotent) (func $once_too (result i32) (call $f))
  (func $removable (result i32) (@binaryen.removable.if.unused) (call $f))
  (func (export "run") (result i32 i32 i32 i32)
    (call $plain) (call $once) (call $once_too) (call $removable)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (result i32 i32 i32 i32)))
;;   (import "m" "f" (func $f (result i32)))
;;   (export "run" (func 4))
;;   (func $plain (result i32)
;;     (call $f))
;;   (@binaryen.idempotent) (func $once (result i32)
;;     (call $f))
;;   (func $removable (result i32)
;;     (@binaryen.removable.if.unused) (call $f))
;;   (func (;4;) (result i32 i32 i32 i32)
;;     (call $plain)
;;     (call $once)
;;     (call $once)
;;     (call $removable)))
