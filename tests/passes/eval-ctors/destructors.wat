;; Registrations are replayed in order, but not those of a statement that stopped.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (import "env" "atexit" (func $atexit (param i32) (result i32)))
  (import "env" "__cxa_atexit" (func $cxa_atexit (param i32 i32 i32) (result i32)))
  (import "env" "log" (func $log (param i32)))
  (global $status (export "status") (mut i32) (i32.const -1))
  (func $init (export "init")
    (global.set $status (call $cxa_atexit (i32.const 1) (i32.const 2) (i32.const 3)))
    (drop (call $atexit (i32.const 4)))
    (call $log (call $atexit (i32.const 5)))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i32 i32 i32) (result i32)))
;;   (type (;2;) (func (param i32)))
;;   (type (;3;) (func))
;;   (import "env" "atexit" (func $atexit (param i32) (result i32)))
;;   (import "env" "__cxa_atexit" (func $cxa_atexit (param i32 i32 i32) (result i32)))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $status (mut i32) (i32.const 0))
;;   (export "status" (global $status))
;;   (export "init" (func $init.rest))
;;   (start 4)
;;   (func $init.rest
;;     (call $log (call $atexit (i32.const 5))))
;;   (func (;4;)
;;     (drop (call $cxa_atexit (i32.const 1) (i32.const 2) (i32.const 3)))
;;     (drop (call $atexit (i32.const 4)))))
