;; A value does not move into a loop, where it would be computed more often.
;; arguments: --code-pushing --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $test (export "test") (param $y i32) (local $r i32) (local $n i32)
    (local.set $r (i32.mul (local.get $y) (i32.const 9)))
    (loop $again
      (call $effect (local.get $r))
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $y i32)
;;     (local $r i32)
;;     (local $n i32)
;;     (local.set $r (i32.mul (local.get $y) (i32.const 9)))
;;     (loop $again
;;       (call $effect (local.get $r))
;;       (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))))
