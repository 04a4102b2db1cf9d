;; A read of a global does not move past a write to it.
;; arguments: --code-pushing --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (global $state (mut i32) (i32.const 1))
  (func $test (export "test") (param $x i32) (local $r i32)
    (local.set $r (global.get $state))
    (global.set $state (i32.const 2))
    (if (local.get $x) (then (call $effect (local.get $r))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (global $state (mut i32) (i32.const 1))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (local $r i32)
;;     (local.set $r (global.get $state))
;;     (global.set $state (i32.const 2))
;;     (if (local.get $x)
;;       (then
;;         (call $effect (local.get $r))))))
