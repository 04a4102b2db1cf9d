;; $kept is live across the call, and so is the loaded value, which waits on the operand stack.
;; $dead is not, and $float is no pointer. A leaf needs no frame. Optimizing keeps the stores.
;; arguments: --spill-pointers -O3 --print
(module
  (import "env" "collect" (func $collect (result i32)))
  (memory 1)
  (global $__stack_pointer (mut i32) (i32.const 1024))
  (func $main (export "main") (param $kept i32) (param $dead i32) (param $float f32) (result i32)
    (i32.store (i32.load (local.get $dead)) (call $collect))
    (f32.store (i32.const 0) (local.get $float))
    (local.get $kept))
  (func $leaf (export "leaf") (param i32) (result i32)
    (local.get 0)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32 i32 f32) (result i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (import "env" "collect" (func $collect (result i32)))
;;   (memory (;0;) 1)
;;   (global $__stack_pointer (mut i32) (i32.const 1024))
;;   (export "main" (func $main))
;;   (export "leaf" (func $leaf))
;;   (func $main (param $kept i32) (param $dead i32) (param $float f32) (result i32)
;;     (local i32 i32)
;;     (global.set $__stack_pointer
;;       (local.tee 3 (i32.add (local.tee 4 (global.get $__stack_pointer)) (i32.const -16))))
;;     (i32.store (local.get 3) (local.get $kept))
;;     (i32.store offset=4 (local.get 3) (local.tee $dead (i32.load (local.get $dead))))
;;     (i32.store (local.get $dead) (call $collect))
;;     (f32.store (i32.const 0) (local.get $float))
;;     (global.set $__stack_pointer (local.get 4))
;;     (local.get $kept))
;;   (func $leaf (param i32) (result i32)
;;     (local.get 0)))
;; fuzz-exec: nothing compared, since spill-pointers changes behaviour
