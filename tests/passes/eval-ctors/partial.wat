;; The rest of a constructor keeps its locals. Nothing stays of the statement that stopped.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (import "env" "log" (func $log (param i32)))
  (global $n (export "n") (mut i32) (i32.const 0))
  (func $announce (param $x i32)
    (global.set $n (i32.add (global.get $n) (i32.const 100)))
    (call $log (local.get $x)))
  (func $init (export "init") (local $done i32) (local $live i32)
    (local.set $done (i32.const 5))
    (global.set $n (local.get $done))
    (local.set $live (i32.const 7))
    (call $announce (local.get $live))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $n (mut i32) (i32.const 5))
;;   (export "n" (global $n))
;;   (export "init" (func $init.rest))
;;   (func $announce (param $x i32)
;;     (global.set $n (i32.add (global.get $n) (i32.const 100)))
;;     (call $log (local.get $x)))
;;   (func $init.rest
;;     (local $done i32)
;;     (local $live i32)
;;     (local.set $live (i32.const 7))
;;     (call $announce (local.get $live))))
