;; A long constant replaces a parameter only where its user then folds.
;; arguments: --gufa-optimizing --remove-unused-module-elements -g --print
(module
  (import "env" "log" (func $log (param f64)))
  (func $use (param $x f64) (param $y f64) (result i32)
    (call $log (f64.add (local.get $x) (local.get $y)))
    (call $log (local.get $x))
    (f64.gt (local.get $x) (f64.const 1)))
  (func $run (export "run") (param f64) (result i32)
    (call $use (f64.const 3.14159) (local.get 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64)))
;;   (type (;1;) (func (param f64 f64) (result i32)))
;;   (type (;2;) (func (param f64) (result i32)))
;;   (import "env" "log" (func $log (param f64)))
;;   (export "run" (func $run))
;;   (func $use (param $x f64) (param $y f64) (result i32)
;;     (call $log (f64.add (local.get $x) (local.get $y)))
;;     (call $log (local.get $x))
;;     (i32.const 1))
;;   (func $run (param f64) (result i32)
;;     (call $use (f64.const 3.14159) (local.get 0))))
