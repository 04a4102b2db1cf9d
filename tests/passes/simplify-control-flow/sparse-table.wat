;; At a level for speed two tests may replace a table, and three may not.
;; arguments: --optimize-level 3 --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $two (export "two") (param $x i32)
    (block $d (block $b (block $a
    (br_table
    $d $d $d $d $d $d $d $d $d $d $d $b $d $d $d $d $d $d $d $d $d $d $d $a $d (local.get $x)))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2))))
  (func $three (export "three") (param $x i32)
    (block $d (block $b (block $a
    (br_table
    $d $d $d $d $d $d $d $d $d $d $d $b $d $d $d $d $d $d $d $d $d $d $d $a
    $d $d $d $d $d $d $d $d $d $d $d $b $d (local.get $x)))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "two" (func $two))
;;   (export "three" (func $three))
;;   (func $two (param $x i32)
;;     (if (i32.ne (local.get $x) (i32.const 11))
;;       (then
;;         (br_if 1 (i32.ne (local.get $x) (i32.const 23)))
;;         (call $effect (i32.const 1))))
;;     (call $effect (i32.const 2)))
;;   (func $three (param $x i32)
;;     (block $block0
;;       (block $block1
;;         (br_table $block0 2 2 2 2 2 2 2 2 2 2 2 $block1 2 2 2 2 2 2 2 2 2 2 2 $block0 2
;;           (i32.add (local.get $x) (i32.const -11))))
;;       (call $effect (i32.const 1)))
;;     (call $effect (i32.const 2))))
