;; A pure value moves to the arm that uses it; one that may trap stays.
;; arguments: --code-pushing --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $pure (export "pure") (param $x i32) (param $y i32) (local $r i32)
    (local.set $r (i32.mul (local.get $y) (i32.const 9)))
    (if (local.get $x) (then (call $effect (local.get $r)))))
  (func $trapping (export "trapping") (param $x i32) (param $y i32) (local $r i32)
    (local.set $r (i32.div_u (i32.const 9) (local.get $y)))
    (if (local.get $x) (then (call $effect (local.get $r))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "pure" (func $pure))
;;   (export "trapping" (func $trapping))
;;   (func $pure (param $x i32) (param $y i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.mul (local.get $y) (i32.const 9))))))
;;   (func $trapping (param $x i32) (param $y i32)
;;     (local $r i32)
;;     (local.set $r (i32.div_u (i32.const 9) (local.get $y)))
;;     (if (local.get $x)
;;       (then
;;         (call $effect (local.get $r))))))
