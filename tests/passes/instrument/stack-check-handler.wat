;; An imported stack pointer, of 64 bits, with a handler in place of the trap.
;; arguments: --stack-check --pass-arg=stack-check-handler@overflow --print
(module
  (import "env" "__stack_pointer" (global $pointer (mut i64)))
  (func (export "f") (param i64) (global.set $pointer (local.get 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64)))
;;   (type (;1;) (func (param i64) (result i64)))
;;   (type (;2;) (func (param i64 i64)))
;;   (import "env" "__stack_pointer" (global $pointer (mut i64)))
;;   (import "env" "overflow" (func $overflow (param i64)))
;;   (global $__stack_base (mut i64) (i64.const 0))
;;   (global $__stack_limit (mut i64) (i64.const 0))
;;   (export "f" (func 1))
;;   (export "__set_stack_limits" (func $__set_stack_limits))
;;   (func (;1;) (param i64)
;;     (global.set $pointer (call $__check_stack_pointer (local.get 0))))
;;   (func $__check_stack_pointer (param i64) (result i64)
;;     (if
;;       (i32.or
;;         (i64.gt_u (local.get 0) (global.get $__stack_base))
;;         (i64.lt_u (local.get 0) (global.get $__stack_limit)))
;;       (then
;;         (call $overflow (local.get 0))))
;;     (local.get 0))
;;   (func $__set_stack_limits (param i64 i64)
;;     (global.set $__stack_base (local.get 0))
;;     (global.set $__stack_limit (local.get 1))))
;; fuzz-exec: nothing compared, since stack-check changes behaviour
