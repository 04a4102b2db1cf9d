;; A function that is only called by name knows its arguments, and callers know its result. An
;; exported one knows nothing of its arguments.
;; arguments: --propagate-ranges --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $private (param $x i32) (result i32)
    (if (i32.ge_u (local.get $x) (i32.const 16)) (then unreachable)) (i32.shl (local.get $x) (i32.const 1)))
  (func $public (export "public") (param $x i32) (result i32)
    (if (i32.ge_u (local.get $x) (i32.const 16)) (then unreachable)) (local.get $x))
  (func $run (export "run") (param $x i32)
    (call $effect (i32.le_u (call $private (i32.and (local.get $x) (i32.const 7))) (i32.const 18)))
    (call $effect (i32.lt_u (call $private (i32.const 9)) (i32.const 18)))
    (call $effect (call $public (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "public" (func $public))
;;   (export "run" (func $run))
;;   (func $private (param $x i32) (result i32)
;;     (i32.shl (local.get $x) (i32.const 1)))
;;   (func $public (param $x i32) (result i32)
;;     (if (i32.ge_u (local.get $x) (i32.const 16))
;;       (then
;;         (unreachable)))
;;     (local.get $x))
;;   (func $run (param $x i32)
;;     (drop (call $private (i32.and (local.get $x) (i32.const 7))))
;;     (call $effect (i32.const 1))
;;     (call $effect (i32.lt_u (call $private (i32.const 9)) (i32.const 18)))
;;     (call $effect (call $public (i32.const 1)))))
