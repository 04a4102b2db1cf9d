;; $direct and $held are the same code, and only $direct loses its result. --check must run it on both
;; sides, although its twin stays as it is.
;; arguments: --dae --print
(module
  (import "host" "log" (func $log (param i32)))
  (table (export "table") funcref (elem $held))
  (func $held (result i32) (i32.const 0))
  (func $direct (result i32) (i32.const 0))
  (func (export "run") (call $log (call $direct))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func))
;;   (import "host" "log" (func $log (param i32)))
;;   (table (;0;) 1 1 funcref)
;;   (export "table" (table 0))
;;   (export "run" (func 3))
;;   (elem (;0;) (i32.const 0) func $held)
;;   (func $held (result i32)
;;     (i32.const 0))
;;   (func $direct)
;;   (func (;3;)
;;     (call $direct)
;;     (call $log (i32.const 0))))
