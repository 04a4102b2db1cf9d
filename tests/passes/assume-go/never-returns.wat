;; A call of $throw runs off the end of $f, and every one ends a block, so nothing follows them and
;; $throw pushes their return addresses. $g does so with $yield too, but goes on after another call.
;; arguments: --assume-go --simplify-control-flow --print
(module
  (table 4101 funcref)
  (elem (i32.const 4096) $f $g $throw $yield $start)
  (memory (export "memory") 1)
  (global $sp (mut i32) (i32.const 4096))
  (global $n (mut i32) (i32.const 3))
  (func $f (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind loop $jump block block block block block
    (br_table 0 1 2 3 4 (local.get 0))
    end ;; 0
    (if (global.get $n) (then (local.set 0 (i32.const 2)) (br $jump)))
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1000_0001))
    (call $throw (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 1
    end ;; 2
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1000_0003))
    (call $throw (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 3
    end ;; 4
    nop
    end unreachable end (i32.const 1))
  (func $g (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block block
    (br_table 0 1 2 3 (local.get 0))
    end ;; 0
    (i64.store (local.get 1) (i64.const 7))
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1001_0001))
    (call $yield (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 1
    (i64.store (local.get 1) (i64.const 7))
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1001_0002))
    (call $yield (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 2
    end ;; 3
    nop
    unreachable end (i32.const 1))
  (func $throw (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 1)) unreachable)
  (func $yield (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 1)) unreachable)
  (func $start (export "start") (result i32) (call $f (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (table (;0;) 4101 funcref)
;;   (memory (;0;) 1)
;;   (global $sp (mut i32) (i32.const 4096))
;;   (global $n (mut i32) (i32.const 3))
;;   (export "memory" (memory 0))
;;   (export "start" (func $start))
;;   (elem (;0;) (i32.const 4096) func $f $g $throw $yield $start)
;;   (func $f (param i32) (result i32)
;;     (if (result i32) (global.get $n)
;;       (then
;;         (call $throw (i32.const 268435459)))
;;       (else
;;         (call $throw (i32.const 268435457)))))
;;   (func $g (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (block $block0
;;       (block $block1
;;         (if (i32.ge_u (local.get 0) (i32.const 1))
;;           (then
;;             (br_if $block1 (i32.ge_u (local.get 0) (i32.const 2))))
;;           (else
;;             (i64.store (local.get 1) (i64.const 7))
;;             (br_if $block0 (call $yield (i32.const 268500993)))))
;;         (i64.store (global.get $sp) (i64.const 7))
;;         (br_if $block0 (call $yield (i32.const 268500994))))
;;       (unreachable))
;;     (i32.const 1))
;;   (func $throw (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (i32.shr_u (local.get 0) (i32.const 16))
;;       (then
;;         (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
;;         (i64.store (local.get 1) (i64.extend_i32_u (local.get 0)))))
;;     (global.set $sp (i32.add (local.get 1) (i32.const 8)))
;;     (i32.const 1))
;;   (func $yield (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (i32.shr_u (local.get 0) (i32.const 16))
;;       (then
;;         (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
;;         (i64.store (local.get 1) (i64.extend_i32_u (local.get 0)))))
;;     (global.set $sp (i32.add (local.get 1) (i32.const 8)))
;;     (i32.const 1))
;;   (func $start (result i32)
;;     (call $f (i32.const 0))))
