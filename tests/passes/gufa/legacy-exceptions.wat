;; Payloads reach legacy handlers, variables keep every write, and an unthrown tag's handler goes.
;; arguments: --gufa-optimizing --remove-unused-module-elements -g --print
(module
  (import "env" "log" (func $log (param i32)))
  (tag $thrown (param i32))
  (tag $unthrown (param i32))
  (func $fail (throw $thrown (i32.const 4)))
  (func $run (export "run") (local $step i32)
    try
      (call $log (i32.const 0))
      (local.set $step (i32.const 1))
      (call $fail)
    catch $unthrown
      (call $log)
    catch $thrown
      (call $log (i32.eq (i32.const 4)))
      (call $log (local.get $step))
    end))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (tag $thrown (param i32))
;;   (tag $unthrown (param i32))
;;   (export "run" (func $run))
;;   (func $fail
;;     (throw $thrown (i32.const 4)))
;;   (func $run
;;     (local $step i32)
;;     (try
;;       (do
;;         (call $log (i32.const 0))
;;         (local.set $step (i32.const 1))
;;         (call $fail))
;;       (catch $unthrown
;;         (unreachable))
;;       (catch $thrown
;;         (drop)
;;         (call $log (i32.const 1))
;;         (call $log (local.get $step))))))
