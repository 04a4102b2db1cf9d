;; A jump that sets a label and re-enters the `br_table` becomes a direct branch.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $test (export "test") (param $x i32) (param $label i32)
    (loop $dispatch
      (block $two
        (block $one
          (block $zero (br_table $zero $one $two (local.get $label)))
          (call $effect (i32.const 0))
          (if (local.get $x) (then (local.set $label (i32.const 2)) (br $dispatch))))
        (call $effect (i32.const 1)))
      (call $effect (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (param $label i32)
;;     (block $block0
;;       (block $block1
;;         (block $block2
;;           (br_table $block2 $block1 $block0 (local.get $label)))
;;         (call $effect (i32.const 0))
;;         (br_if $block0 (local.get $x)))
;;       (call $effect (i32.const 1)))
;;     (call $effect (i32.const 2))))
