;; A table that singles out one case, or its whole range, is a comparison. One with two cases apart
;; is not.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $one_case (export "one_case") (param $x i32)
    (block $b (block $a (br_table $b $b $a $b (local.get $x))) (call $effect (i32.const 1))))
  (func $range (export "range") (param $x i32)
    (block $b (block $a (br_table $a $a $a $b (local.get $x))) (call $effect (i32.const 1))))
  (func $apart (export "apart") (param $x i32)
    (block $b (block $a (br_table $a $b $a $b (local.get $x))) (call $effect (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "one_case" (func $one_case))
;;   (export "range" (func $range))
;;   (export "apart" (func $apart))
;;   (func $one_case (param $x i32)
;;     (br_if 0 (i32.ne (local.get $x) (i32.const 2)))
;;     (call $effect (i32.const 1)))
;;   (func $range (param $x i32)
;;     (br_if 0 (i32.ge_u (local.get $x) (i32.const 3)))
;;     (call $effect (i32.const 1)))
;;   (func $apart (param $x i32)
;;     (block $block0
;;       (br_table $block0 1 $block0 1 (local.get $x)))
;;     (call $effect (i32.const 1))))
