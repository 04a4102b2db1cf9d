;; The guard may be an `if` or a block around the rest. It is none if the flag is ever lowered, if
;; work follows the guarded part, or if work comes before the flag is raised.
;; arguments: --once-reduction --print
(module
  (import "env" "work" (func $work))
  (global $a (mut i32) (i32.const 0))
  (global $b (mut i32) (i32.const 0))
  (global $c (mut i32) (i32.const 0))
  (global $d (mut i32) (i32.const 0))
  (global $e (mut i32) (i32.const 0))
  (func $if (if (i32.eqz (global.get $a)) (then (global.set $a (i32.const 1)) (call $work))))
  (func $block (block (br_if 0 (global.get $b)) (global.set $b (i32.const 1)) (call $work)))
  (func $lowered (br_if 0 (global.get $c)) (global.set $c (i32.const 1)) (global.set $c (i32.const 0)))
  (func $more (block (br_if 0 (global.get $d)) (global.set $d (i32.const 1))) (call $work))
  (func $late (br_if 0 (global.get $e)) (call $work) (global.set $e (i32.const 1)))
  (func $test (export "test")
    (call $if) (call $if)
    (call $block) (call $block)
    (call $lowered) (call $lowered)
    (call $more) (call $more)
    (call $late) (call $late)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (import "env" "work" (func $work))
;;   (global $a (mut i32) (i32.const 0))
;;   (global $b (mut i32) (i32.const 0))
;;   (global $c (mut i32) (i32.const 0))
;;   (global $d (mut i32) (i32.const 0))
;;   (global $e (mut i32) (i32.const 0))
;;   (export "test" (func $test))
;;   (func $if
;;     (if (i32.eqz (global.get $a))
;;       (then
;;         (global.set $a (i32.const 1))
;;         (call $work))))
;;   (func $block
;;     (block $block0
;;       (br_if $block0 (global.get $b))
;;       (global.set $b (i32.const 1))
;;       (call $work)))
;;   (func $lowered
;;     (br_if 0 (global.get $c))
;;     (global.set $c (i32.const 1))
;;     (global.set $c (i32.const 0)))
;;   (func $more
;;     (block $block0
;;       (br_if $block0 (global.get $d))
;;       (global.set $d (i32.const 1)))
;;     (call $work))
;;   (func $late
;;     (br_if 0 (global.get $e))
;;     (call $work)
;;     (global.set $e (i32.const 1)))
;;   (func $test
;;     (call $if)
;;     (call $block)
;;     (call $lowered)
;;     (call $lowered)
;;     (call $more)
;;     (call $more)
;;     (call $late)
;;     (call $late)))
