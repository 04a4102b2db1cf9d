;; For speed, a leaf of up to twice the flexible size is inlined in loops, and only there.
;; arguments: --inlining --optimize-level=3 -fimfs=6 --print
(module
  (func $mix (export "mix") (param $x i32) (result i32)
    (i32.xor
      (i32.mul (local.get $x) (i32.const 1103515245))
      (i32.rotl (i32.add (local.get $x) (i32.const 12345)) (i32.const 7))))
  (func (export "run") (param $x i32) (result i32) (local $i i32)
    (loop $turn
      (local.set $x (call $mix (local.get $x)))
      (br_if $turn (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4))))
    (call $mix (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "mix" (func $mix))
;;   (export "run" (func 1))
;;   (func $mix (param $x i32) (result i32)
;;     (i32.xor
;;       (i32.mul (local.get $x) (i32.const 1103515245))
;;       (i32.rotl (i32.add (local.get $x) (i32.const 12345)) (i32.const 7))))
;;   (func (;1;) (param $x i32) (result i32)
;;     (local i32)
;;     (loop $loop0
;;       (local.set $x
;;         (i32.xor
;;           (i32.mul (local.get $x) (i32.const 1103515245))
;;           (i32.rotl (i32.add (local.get $x) (i32.const 12345)) (i32.const 7))))
;;       (br_if $loop0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 4))))
;;     (call $mix (local.get $x))))
