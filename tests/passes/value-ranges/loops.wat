;; A counter that only rises from zero needs no bounds check. One that starts below zero, may wrap or
;; steps over its end does.
;; arguments: --value-ranges --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $rises (export "rises") (param $n i32)
    (local $z i32) (local.set $z (i32.const 0))
    (loop $again
    (if (i32.lt_s (local.get $z) (local.get $n)) (then
    (if (i32.ge_u (local.get $z) (local.get $n)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 1)))
    (br $again)))))
  (func $starts_below (export "starts_below") (param $n i32)
    (local $z i32) (local.set $z (i32.const -1))
    (loop $again
    (if (i32.lt_s (local.get $z) (local.get $n)) (then
    (if (i32.ge_u (local.get $z) (local.get $n)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 1)))
    (br $again)))))
  (func $may_wrap (export "may_wrap") (param $n i32)
    (local $z i32) (local.set $z (i32.const 0))
    (loop $again
    (if (i32.lt_s (local.get $z) (local.get $n)) (then
    (if (i32.lt_s (local.get $z) (i32.const 0)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 0x40000000)))
    (br $again)))))
  (func $until_equal (export "until_equal") (param $n i32)
    (local $z i32) (local.set $z (i32.const 0))
    (loop $again
    (if (i32.ne (local.get $z) (local.get $n)) (then
    (if (i32.gt_u (local.get $z) (local.get $n)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 1)))
    (br $again)))))
  (func $even_steps (export "even_steps")
    (local $z i32) (local.set $z (i32.const 0))
    (loop $again
    (if (i32.ne (local.get $z) (i32.const 16)) (then
    (if (i32.gt_u (local.get $z) (i32.const 16)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 4)))
    (br $again)))))
  (func $steps_over (export "steps_over")
    (local $z i32) (local.set $z (i32.const 0))
    (loop $again
    (if (i32.ne (local.get $z) (i32.const 14)) (then
    (if (i32.gt_u (local.get $z) (i32.const 16)) (then unreachable))
    (call $effect (local.get $z))
    (local.set $z (i32.add (local.get $z) (i32.const 4)))
    (br $again))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "rises" (func $rises))
;;   (export "starts_below" (func $starts_below))
;;   (export "may_wrap" (func $may_wrap))
;;   (export "until_equal" (func $until_equal))
;;   (export "even_steps" (func $even_steps))
;;   (export "steps_over" (func $steps_over))
;;   (func $rises (param $n i32)
;;     (local i32)
;;     (loop $loop0
;;       (br_if 1 (i32.ge_s (local.get 1) (local.get $n)))
;;       (call $effect (local.get 1))
;;       (local.set 1 (i32.add (local.get 1) (i32.const 1)))
;;       (br $loop0)))
;;   (func $starts_below (param $n i32)
;;     (local i32)
;;     (local.set 1 (i32.const -1))
;;     (loop $loop0
;;       (br_if 1 (i32.ge_s (local.get 1) (local.get $n)))
;;       (if (i32.ge_u (local.get 1) (local.get $n))
;;         (then
;;           (unreachable)))
;;       (call $effect (local.get 1))
;;       (local.set 1 (i32.add (local.get 1) (i32.const 1)))
;;       (br $loop0)))
;;   (func $may_wrap (param $n i32)
;;     (local i32)
;;     (loop $loop0
;;       (br_if 1 (i32.ge_s (local.get 1) (local.get $n)))
;;       (if (i32.lt_s (local.get 1) (i32.const 0))
;;         (then
;;           (unreachable)))
;;       (call $effect (local.get 1))
;;       (local.set 1 (i32.add (local.get 1) (i32.const 1073741824)))
;;       (br $loop0)))
;;   (func $until_equal (param $n i32)
;;     (local i32)
;;     (loop $loop0
;;       (br_if 1 (i32.eq (local.get 1) (local.get $n)))
;;       (call $effect (local.get 1))
;;       (local.set 1 (i32.add (local.get 1) (i32.const 1)))
;;       (br $loop0)))
;;   (func $even_steps
;;     (local i32)
;;     (loop $loop0
;;       (br_if 1 (i32.eq (local.get 0) (i32.const 16)))
;;       (call $effect (local.get 0))
;;       (local.set 0 (i32.add (local.get 0) (i32.const 4)))
;;       (br $loop0)))
;;   (func $steps_over
;;     (local i32)
;;     (loop $loop0
;;       (br_if 1 (i32.eq (local.get 0) (i32.const 14)))
;;       (if (i32.gt_u (local.get 0) (i32.const 16))
;;         (then
;;           (unreachable)))
;;       (call $effect (local.get 0))
;;       (local.set 0 (i32.add (local.get 0) (i32.const 4)))
;;       (br $loop0))))
