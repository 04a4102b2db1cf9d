;; Only the call in main is inlined.
;; arguments: --inline-main --print
(module
  (func $__original_main (result i32) (i32.const 42))
  (func $main (export "main") (param i32 i32) (result i32) (call $__original_main))
  (func $other (export "other") (result i32) (call $__original_main)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (export "main" (func $main))
;;   (export "other" (func $other))
;;   (func $__original_main (result i32)
;;     (i32.const 42))
;;   (func $main (param i32 i32) (result i32)
;;     (i32.const 42))
;;   (func $other (result i32)
;;     (call $__original_main)))
