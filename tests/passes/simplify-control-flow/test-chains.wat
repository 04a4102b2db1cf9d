;; A chain of tests becomes a range, the test of a bit or a table. It ends at an effect.
;; arguments: -s 1 --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $range (export "range") (param $x i32)
    (block $b (block $a
    (br_if $a (i32.eq (local.get $x) (i32.const 7)))
    (br_if $a (i32.eq (local.get $x) (i32.const 5)))
    (br_if $a (i32.eq (local.get $x) (i32.const 6)))
    (return))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2)))
  (func $bits (export "bits") (param $x i32)
    (block $b (block $a
    (br_if $a (i32.eq (local.get $x) (i32.const 9)))
    (br_if $a (i32.eq (local.get $x) (i32.const 13)))
    (br_if $a (i32.eq (local.get $x) (i32.const 32)))
    (br_if $a (i32.eq (local.get $x) (i32.const 20)))
    (br_if $a (i32.eq (local.get $x) (i32.const 11)))
    (return))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2)))
  (func $table (export "table") (param $x i32)
    (block $b (block $a
    (br_if $a (i32.eq (local.get $x) (i32.const 1)))
    (br_if $b (i32.eq (local.get $x) (i32.const 2)))
    (br_if $a (i32.eq (local.get $x) (i32.const 4)))
    (br_if $b (i32.eq (local.get $x) (i32.const 5)))
    (return))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2)))
  (func $interrupted (export "interrupted") (param $x i32)
    (block $b (block $a
    (br_if $a (i32.eq (local.get $x) (i32.const 1)))
    (br_if $a (i32.eq (local.get $x) (i32.const 2))) (call $effect (i32.const 0))
    (br_if $a (i32.eq (local.get $x) (i32.const 3)))
    (return))
    (call $effect (i32.const 1)))
    (call $effect (i32.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "range" (func $range))
;;   (export "bits" (func $bits))
;;   (export "table" (func $table))
;;   (export "interrupted" (func $interrupted))
;;   (func $range (param $x i32)
;;     (br_if 0 (i32.ge_u (i32.add (local.get $x) (i32.const -5)) (i32.const 3)))
;;     (call $effect (i32.const 1))
;;     (call $effect (i32.const 2)))
;;   (func $bits (param $x i32)
;;     (br_if 0
;;       (i32.eqz
;;         (i32.and
;;           (i32.lt_u (i32.add (local.get $x) (i32.const -9)) (i32.const 24))
;;           (i32.rotr (i32.const 1059329) (local.get $x)))))
;;     (call $effect (i32.const 1))
;;     (call $effect (i32.const 2)))
;;   (func $table (param $x i32)
;;     (block $block0
;;       (block $block1
;;         (br_table 2 $block1 $block0 2 $block1 $block0 2 (local.get $x)))
;;       (call $effect (i32.const 1)))
;;     (call $effect (i32.const 2)))
;;   (func $interrupted (param $x i32)
;;     (if (i32.ge_u (i32.add (local.get $x) (i32.const -1)) (i32.const 2))
;;       (then
;;         (call $effect (i32.const 0))
;;         (br_if 1 (i32.ne (local.get $x) (i32.const 3)))))
;;     (call $effect (i32.const 1))
;;     (call $effect (i32.const 2))))
