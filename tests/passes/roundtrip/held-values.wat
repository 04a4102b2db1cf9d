;; The call's result waits on the stack for its copy, while the old value may still leave by the
;; branch. It does not wait across another call.
;; arguments: --roundtrip --print
(module
  (import "env" "next" (func $next (result i32)))
  (global $stop (mut i32) (i32.const 0))
  (func (export "held") (param $x i32) (param $runs i32) (result i32) (local $new i32)
    (block $unwind
      (if (local.get $runs)
        (then
          (local.set $new (call $next))
          (br_if $unwind (global.get $stop))
          (local.set $x (local.get $new))))
      (global.set $stop (local.get $x))
      (br_if $unwind (call $next))
      (return (local.get $x)))
    (i32.mul (local.get $x) (local.get $x)))
  (func (export "call") (param $x i32) (param $runs i32) (result i32) (local $new i32)
    (block $unwind
      (if (local.get $runs)
        (then
          (local.set $new (call $next))
          (br_if $unwind (call $next))
          (local.set $x (local.get $new))))
      (global.set $stop (local.get $x))
      (br_if $unwind (call $next))
      (return (local.get $x)))
    (i32.mul (local.get $x) (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (import "env" "next" (func $next (result i32)))
;;   (global $stop (mut i32) (i32.const 0))
;;   (export "held" (func 1))
;;   (export "call" (func 2))
;;   (func (;1;) (param $x i32) (param $runs i32) (result i32)
;;     (block $block0
;;       (if (local.get $runs)
;;         (then
;;           (call $next)
;;           (br_if $block0 (global.get $stop))
;;           (local.set $x)))
;;       (global.set $stop (local.get $x))
;;       (br_if $block0 (call $next))
;;       (return (local.get $x)))
;;     (i32.mul (local.get $x) (local.get $x)))
;;   (func (;2;) (param $x i32) (param $runs i32) (result i32)
;;     (block $block0
;;       (if (local.get $runs)
;;         (then
;;           (local.set $runs (call $next))
;;           (br_if $block0 (call $next))
;;           (local.set $x (local.get $runs))))
;;       (global.set $stop (local.get $x))
;;       (br_if $block0 (call $next))
;;       (return (local.get $x)))
;;     (i32.mul (local.get $x) (local.get $x))))
