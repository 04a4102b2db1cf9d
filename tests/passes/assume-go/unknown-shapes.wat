;; Only $known loses its entries. $names_a_pc keeps the one that a constant names; the others do what
;; Go's assembler never does, and keep them all.
;; arguments: --assume-go --simplify-control-flow --print
(module
  (table 4104 funcref)
  (elem (i32.const 4096) $known $names_a_pc $reads_place $splits_stack $leaves_segment $leaf $yield $start)
  (memory (export "memory") 1)
  (global $sp (mut i32) (i32.const 4096))
  (global $n (mut i32) (i32.const 3))
  (func $known (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable)
  (func $names_a_pc (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (i64.store (local.get 1) (i64.const 0x1001_0002))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable)
  (func $reads_place (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $n (local.get 0))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable)
  (func $splits_stack (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $sp (global.get $n))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable)
  (func $leaves_segment (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (br_if 1 (global.get $n))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable)
  (func $leaf (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0)) unreachable)
  (func $yield (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 1)) unreachable)
  (func $start (export "start") (result i32) (call $known (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (table (;0;) 4104 funcref)
;;   (memory (;0;) 1)
;;   (global $sp (mut i32) (i32.const 4096))
;;   (global $n (mut i32) (i32.const 3))
;;   (export "memory" (memory 0))
;;   (export "start" (func $start))
;;   (elem (;0;) (i32.const 4096) func $known $names_a_pc $reads_place $splits_stack $leaves_segment
;;     $leaf $yield $start)
;;   (func $known (param i32) (result i32)
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;     (i32.const 0))
;;   (func $names_a_pc (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (i32.lt_u (local.get 0) (i32.const 2))
;;       (then
;;         (i64.store (local.get 1) (i64.const 268500994))
;;         (global.set $n (i32.sub (global.get $n) (i32.const 1)))))
;;     (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;     (i32.const 0))
;;   (func $reads_place (param i32) (result i32)
;;     (global.get $sp)
;;     (block $block0
;;       (block $block1
;;         (block $block2
;;           (br_table $block2 $block1 $block0 (local.get 0)))
;;         (global.set $n (local.get 0)))
;;       (global.set $n (i32.sub (global.get $n) (i32.const 1))))
;;     (global.set $sp (i32.add (i32.const 8)))
;;     (i32.const 0))
;;   (func $splits_stack (param i32) (result i32)
;;     (global.get $sp)
;;     (block $block0
;;       (block $block1
;;         (block $block2
;;           (br_table $block2 $block1 $block0 (local.get 0)))
;;         (global.set $sp (global.get $n)))
;;       (global.set $n (i32.sub (global.get $n) (i32.const 1))))
;;     (global.set $sp (i32.add (i32.const 8)))
;;     (i32.const 0))
;;   (func $leaves_segment (param i32) (result i32)
;;     (global.get $sp)
;;     (block $block0
;;       (block $block1
;;         (block $block2
;;           (br_table $block2 $block1 $block0 (local.get 0)))
;;         (br_if $block0 (global.get $n)))
;;       (global.set $n (i32.sub (global.get $n) (i32.const 1))))
;;     (global.set $sp (i32.add (i32.const 8)))
;;     (i32.const 0))
;;   (func $leaf (param i32) (result i32)
;;     (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;     (i32.const 0))
;;   (func $yield (param i32) (result i32)
;;     (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;     (i32.const 1))
;;   (func $start (result i32)
;;     (call $known (i32.const 0))))
