;; What the function calls is imported, and the rest goes.
;; arguments: --extract-function=chosen --print
(module
  (import "host" "log" (func $log))
  (global $used i32 (i32.const 1))
  (global $unused i32 (i32.const 2))
  (func $caller (export "caller") (drop (call $chosen)))
  (func $chosen (result i32) (call $log) (call $callee) (global.get $used))
  (func $callee (drop (global.get $unused))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "log" (func $log))
;;   (import "env" "callee" (func $callee))
;;   (global $used i32 (i32.const 1))
;;   (export "chosen" (func $chosen))
;;   (func $chosen (result i32)
;;     (call $log)
;;     (call $callee)
;;     (global.get $used)))
;; fuzz-exec: nothing compared, since extract-function changes behaviour
