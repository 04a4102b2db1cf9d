;; A call goes if an earlier one is sure to have run. One in another arm, or in a `try` that may
;; have been left first, is not.
;; arguments: --once-reduction --print
(module
  (tag $tag)
  (global $done (mut i32) (i32.const 0))
  (global $runs (export "runs") (mut i32) (i32.const 0))
  (func $once
    (if (global.get $done) (then return))
    (global.set $done (i32.const 1))
    (global.set $runs (i32.add (global.get $runs) (i32.const 1))))
  (func $test (export "test") (param $x i32)
    try
      (if (local.get $x) (then (throw $tag)) (else (call $once)))
      (call $once)
    catch_all
      (call $once)
    end
    (call $once)
    (loop (call $once))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32)))
;;   (tag $tag)
;;   (global $done (mut i32) (i32.const 0))
;;   (global $runs (mut i32) (i32.const 0))
;;   (export "runs" (global $runs))
;;   (export "test" (func $test))
;;   (func $once
;;     (if (global.get $done)
;;       (then
;;         (return)))
;;     (global.set $done (i32.const 1))
;;     (global.set $runs (i32.add (global.get $runs) (i32.const 1))))
;;   (func $test (param $x i32)
;;     (try
;;       (do
;;         (if (local.get $x)
;;           (then
;;             (throw $tag))
;;           (else
;;             (call $once)))
;;         (call $once))
;;       (catch_all
;;         (call $once)))
;;     (call $once)
;;     (loop)))
