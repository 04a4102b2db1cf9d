;; The call of a check for nil never comes back, and that of a check of the stack only by resuming.
;; Under any other condition a call may do both.
;; arguments: --assume-go --simplify-control-flow --print
(module
  (table 4101 funcref)
  (elem (i32.const 4096) $nil $stack $other $stub $start)
  (memory (export "memory") 1)
  (global $sp (mut i32) (i32.const 4096))
  (global $n (mut i32) (i32.const 3))
  (func $nil (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    (if (i64.eqz (i64.load (local.get 1))) (then
      (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
      (i64.store (local.get 1) (i64.const 0x1000_0001))
      (call $stub (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable end (i32.const 1))
  (func $stack (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    (if (i32.le_u (local.get 1) (global.get $n)) (then
      (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
      (i64.store (local.get 1) (i64.const 0x1001_0001))
      (call $stub (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable end (i32.const 1))
  (func $other (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    block $unwind block block block
    (br_table 0 1 2 (local.get 0))
    end ;; 0
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    end ;; 1
    (global.set $n (i32.sub (global.get $n) (i32.const 1)))
    (if (global.get $n) (then
      (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
      (i64.store (local.get 1) (i64.const 0x1002_0001))
      (call $stub (i32.const 0)) (local.set 1 (global.get $sp)) (br_if $unwind)))
    end ;; 2
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 0))
    unreachable end (i32.const 1))
  (func $stub (param i32) (result i32) (local i32)
    (local.set 1 (global.get $sp))
    (global.set $sp (local.tee 1 (i32.add (local.get 1) (i32.const 8))))
    (return (i32.const 1)) unreachable)
  (func $start (export "start") (result i32) (call $nil (i32.const 0))))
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
;;   (elem (;0;) (i32.const 4096) func $nil $stack $other $stub $start)
;;   (func $nil (param i32) (result i32)
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (if (result i32) (i64.eqz (i64.load (local.tee 0 (global.get $sp))))
;;       (then
;;         (call $stub (i32.const 268435457)))
;;       (else
;;         (global.set $sp (i32.add (local.get 0) (i32.const 8)))
;;         (i32.const 0))))
;;   (func $stack (param i32) (result i32)
;;     (if (i32.lt_u (local.get 0) (i32.const 1))
;;       (then
;;         (global.set $n (i32.sub (global.get $n) (i32.const 1)))))
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (if (result i32) (i32.le_u (local.tee 0 (global.get $sp)) (global.get $n))
;;       (then
;;         (call $stub (i32.const 268500993)))
;;       (else
;;         (global.set $sp (i32.add (local.get 0) (i32.const 8)))
;;         (i32.const 0))))
;;   (func $other (param i32) (result i32)
;;     (if (i32.lt_u (local.get 0) (i32.const 1))
;;       (then
;;         (global.set $n (i32.sub (global.get $n) (i32.const 1)))))
;;     (local.set 0 (global.get $sp))
;;     (global.set $n (i32.sub (global.get $n) (i32.const 1)))
;;     (global.set $sp
;;       (i32.add
;;         (if (result i32) (global.get $n)
;;           (then
;;             (drop (br_if 1 (i32.const 1) (call $stub (i32.const 268566529))))
;;             (global.get $sp))
;;           (else
;;             (local.get 0)))
;;         (i32.const 8)))
;;     (i32.const 0))
;;   (func $stub (param i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $sp))
;;     (if (i32.shr_u (local.get 0) (i32.const 16))
;;       (then
;;         (global.set $sp (local.tee 1 (i32.sub (local.get 1) (i32.const 8))))
;;         (i64.store (local.get 1) (i64.extend_i32_u (local.get 0)))))
;;     (global.set $sp (i32.add (local.get 1) (i32.const 8)))
;;     (i32.const 1))
;;   (func $start (result i32)
;;     (call $nil (i32.const 0))))
