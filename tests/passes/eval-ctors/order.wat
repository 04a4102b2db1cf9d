;; Start runs first, then the constructors as listed. None runs after one that stops.
;; arguments: --eval-ctors=double,stuck,never --skip-pass=dce --print
(module
  (import "env" "log" (func $log (param i32)))
  (global $n (export "n") (mut i32) (i32.const 1))
  (func $start (global.set $n (i32.add (global.get $n) (i32.const 2))))
  (start $start)
  (func (export "never") (global.set $n (i32.const 0)))
  (func (export "stuck") (call $log (global.get $n)))
  (func (export "double") (global.set $n (i32.mul (global.get $n) (i32.const 2)))))
;; expected:
;; trying to eval double
;;   ...success on double.
;; trying to eval stuck
;;   ...stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $n (mut i32) (i32.const 6))
;;   (export "n" (global $n))
;;   (export "never" (func 1))
;;   (export "stuck" (func 2))
;;   (func (;1;)
;;     (global.set $n (i32.const 0)))
;;   (func (;2;)
;;     (call $log (global.get $n))))
