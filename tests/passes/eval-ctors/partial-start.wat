;; The rest of the start function is the new one, and no constructor runs before it.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (import "env" "log" (func $log (param i32)))
  (global $n (export "n") (mut i32) (i32.const 0))
  (func $start (global.set $n (i32.const 1)) (call $log (global.get $n)))
  (start $start)
  (func $init (export "init") (global.set $n (i32.const 2))))
;; expected:
;; trying to eval the start function
;;   ...partial evalling successful, but stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $n (mut i32) (i32.const 1))
;;   (export "n" (global $n))
;;   (export "init" (func $init))
;;   (start $start.rest)
;;   (func $init
;;     (global.set $n (i32.const 2)))
;;   (func $start.rest
;;     (call $log (global.get $n))))
