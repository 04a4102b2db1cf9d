;; A call without arguments that starts its segment may be that of `deferreturn`, so it stays an
;; entry although no jump leads there. With an argument it cannot be, and is dead.
;; arguments: --assume-go --simplify-control-flow --print
(module
  (table 4100 funcref)
  (elem (i32.const 4096) $bare $with_argument $yield $start)
  (memory (export "memory") 1)
  (global $sp (mut i32) (i32.const 4096))
  (global $n (mut i32) (i32.const 3))
  (func $bare (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    end ;; 1
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1000_0002))
    (call $yield (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable end (i32.const 1))
  (func $with_argument (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    end ;; 1
    (i64.store (local.get 1) (i64.const 7))
    (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
    (i64.store (local.get 1) (i64.const 0x1001_0002))
    (call $yield (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable end (i32.const 1))
  (func $yield (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 1)) unreachable)
  (func $start (export "start") (result i32) (call $bare (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (table (;0;) 4100 funcref)
;;   (memory (;0;) 1)
;;   (global $sp (mut i32) (i32.const 4096))
;;   (global $n (mut i32) (i32.const 3))
;;   (export "memory" (memory 0))
;;   (export "start" (func $start))
;;   (elem (;0;) (i32.const 4096) func $bare $with_argument $yield $start)
;;   (func $bare (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (result i32) (i32.ge_u (local.get 0) (i32.const 1))
;;       (then
;;         (if (i32.lt_u (local.get 0) (i32.const 2))
;;           (then
;;             (drop (br_if 2 (i32.const 1) (call $yield (i32.const 268435458))))))
;;         (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;         (i32.const 0))
;;       (else
;;         (global.set $sp (i32.add (local.get 1) (i32.const 8)))
;;         (i32.const 0))))
;;   (func $with_argument (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (result i32) (i32.ge_u (local.get 0) (i32.const 2))
;;       (then
;;         (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
;;         (i32.const 0))
;;       (else
;;         (global.set $sp (i32.add (local.get 1) (i32.const 8)))
;;         (i32.const 0))))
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
;;     (call $bare (i32.const 0))))
