;; A call that could be dropped still reaches its target, as long as it is there.
;; arguments: --gufa --print
(module
  (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
  (elem declare func $target)
  (func $target (param i32) (result i32) (local.get 0))
  (func (export "run") (param i32) (drop (call $pure (local.get 0) (ref.func $target)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 funcref) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func (param i32)))
;;   (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
;;   (export "run" (func 2))
;;   (elem (;0;) declare func $target)
;;   (func $target (param i32) (result i32)
;;     (local.get 0))
;;   (func (;2;) (param i32)
;;     (drop (call $pure (local.get 0) (ref.func $target)))))
