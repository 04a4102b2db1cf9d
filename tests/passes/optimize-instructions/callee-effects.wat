;; A pure call is shared or dropped. One that may not return stays, and so does one that writes.
;; arguments: --generate-global-effects --optimize-instructions --print
(module
  (memory 1)
  (func $pure (param $x i32) (result i32) (i32.mul (local.get $x) (local.get $x)))
  (func $spins (param $x i32) (result i32)
    (loop $turn (br_if $turn (i32.eq (local.get $x) (i32.const 123456))))
    (local.get $x))
  (func $writes (param $x i32) (i32.store (i32.const 0) (local.get $x)))
  (func (export "run") (param $x i32) (result i32)
    (drop (call $pure (i32.const 9)))
    (drop (call $spins (local.get $x)))
    (i32.store (i32.const 0) (i32.const 5))
    (i32.add (call $pure (local.get $x)) (call $pure (local.get $x)))
    (i32.add (i32.load (i32.const 0)))
    (call $writes (local.get $x))
    (i32.add (i32.load (i32.const 0)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "run" (func 3))
;;   (func $pure (param $x i32) (result i32)
;;     (i32.mul (local.get $x) (local.get $x)))
;;   (func $spins (param $x i32) (result i32)
;;     (loop $loop0
;;       (br_if $loop0 (i32.eq (local.get $x) (i32.const 123456))))
;;     (local.get $x))
;;   (func $writes (param $x i32)
;;     (i32.store (i32.const 0) (local.get $x)))
;;   (func (;3;) (param $x i32) (result i32)
;;     (drop (call $spins (local.get $x)))
;;     (i32.store (i32.const 0) (i32.const 5))
;;     (call $writes (local.get $x))
;;     (i32.add
;;       (i32.add (i32.add (local.tee $x (call $pure (local.get $x))) (local.get $x)) (i32.const 5))
;;       (i32.load (i32.const 0)))))
