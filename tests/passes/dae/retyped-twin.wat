;; $direct and $held are the same code, and only $direct loses its parameter. --check must not go on
;; to take a reference to $held for one to $direct.
;; arguments: --dae --print
(module
  (type $code (func (param i32)))
  (import "host" "log" (func $log (type $code)))
  (global $last (mut i32) (i32.const 1))
  (elem declare func $held $log)
  (func $direct (type $code) (global.set $last (local.get 0)))
  (func $held (type $code) (global.set $last (local.get 0)))
  (func (export "run") (param i32)
    (call $direct (i32.const 2))
    (call_ref $code (i32.const 4) (select (result (ref $code)) (ref.func $held) (ref.func $log) (local.get 0)))
    (call $log (global.get $last))))
;; expected:
;; (module
;;   (type $code (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "log" (func $log (param i32)))
;;   (global $last (mut i32) (i32.const 1))
;;   (export "run" (func 3))
;;   (elem (;0;) declare func $held $log)
;;   (func $direct
;;     (global.set $last (i32.const 2)))
;;   (func $held (param i32)
;;     (global.set $last (local.get 0)))
;;   (func (;3;) (param i32)
;;     (call $direct)
;;     (call_ref $code
;;       (i32.const 4)
;;       (select (result (ref $code)) (ref.func $held) (ref.func $log) (local.get 0)))
;;     (call $log (global.get $last))))
