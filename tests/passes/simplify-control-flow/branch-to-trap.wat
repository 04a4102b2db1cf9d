;; If traps never happen, a branch to one goes, but not past a call that may never return.
;; arguments: --simplify-control-flow --traps-never-happen --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $trap (export "trap") (param $x i32) (if (local.get $x) (then (unreachable))))
  (func $exit (export "exit") (param $x i32) (if (local.get $x) (then (call $effect (i32.const 1)) (unreachable)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "trap" (func $trap))
;;   (export "exit" (func $exit))
;;   (func $trap (param $x i32))
;;   (func $exit (param $x i32)
;;     (br_if 0 (i32.eqz (local.get $x)))
;;     (call $effect (i32.const 1))
;;     (unreachable)))
