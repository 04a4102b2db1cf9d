;; The last cases go where the default serves; an earlier one cannot.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $test (export "test") (param $x i32)
    (block $c
      (block $b
        (block $a (br_table $a $c $b $c $c $c (local.get $x)))
        (call $effect (i32.const 1)))
      (call $effect (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (block $block0
;;       (block $block1
;;         (br_table $block1 2 $block0 2 (local.get $x)))
;;       (call $effect (i32.const 1)))
;;     (call $effect (i32.const 2))))
