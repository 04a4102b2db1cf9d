;; Without `env` among the imports, the hook comes from where the first function does.
;; arguments: --log-execution --print
(module
  (import "host" "again" (func $again (result i32)))
  (func (export "f")
    (loop (br_if 0 (call $again)))
    (if (call $again) (then (return)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (param i32)))
;;   (import "host" "again" (func $again (result i32)))
;;   (import "host" "log_execution" (func $log_execution (param i32)))
;;   (export "f" (func 2))
;;   (func (;2;)
;;     (call $log_execution (i32.const 0))
;;     (loop $loop0
;;       (call $log_execution (i32.const 1))
;;       (br_if $loop0 (call $again)))
;;     (if (call $again)
;;       (then
;;         (call $log_execution (i32.const 2))
;;         (return)))
;;     (call $log_execution (i32.const 3))))
;; fuzz-exec: nothing compared, since log-execution changes behaviour
