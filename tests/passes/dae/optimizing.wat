;; The constant that moves into the callee is folded there, which --dae alone leaves undone.
;; arguments: --dae-optimizing --print
(module
  (func $callee (param i32 i32) (result i32) (i32.add (local.get 1) (i32.mul (local.get 0) (i32.const 3))))
  (func $f (export "f") (param i32) (result i32) (call $callee (i32.const 4) (local.get 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "f" (func $f))
;;   (func $callee (param i32) (result i32)
;;     (i32.add (local.get 0) (i32.const 12)))
;;   (func $f (param i32) (result i32)
;;     (call $callee (local.get 0))))
