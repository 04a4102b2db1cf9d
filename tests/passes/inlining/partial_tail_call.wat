;; At a tail call, the call that follows the inlined test must still leave the frame.
;; arguments: --inlining --optimize-level=3 --partial-inlining-ifs=1 --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $guarded (export "guarded") (param $x i32)
    (if (local.get $x) (then (return)))
    (call $effect (i32.const 100000)) (call $effect (i32.const 200000)))
  (func $tail (export "tail") (param $x i32) (return_call $guarded (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "guarded" (func $guarded))
;;   (export "tail" (func $tail))
;;   (func $guarded (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (return)))
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000)))
;;   (func $tail (param $x i32)
;;     (if (i32.eqz (local.get $x))
;;       (then
;;         (return_call $guarded (local.get $x))))))
