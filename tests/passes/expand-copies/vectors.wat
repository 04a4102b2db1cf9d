;; With SIMD, a copy of up to 128 bytes in a loop becomes vector moves.
;; arguments: --expand-copies --print
(module
  (memory (export "memory") 1)
  (func (export "run") (param $d i32) (local $i i32)
    (v128.store (i32.const 0) (v128.const i32x4 1 2 3 4))
    (memory.copy (local.get $d) (i32.const 0) (i32.const 40))
    (loop $turn
      (memory.copy (local.get $d) (local.get $i) (i32.const 40))
      (memory.copy (local.get $d) (local.get $i) (i32.const 129))
      (br_if $turn (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "run" (func 0))
;;   (func (;0;) (param $d i32)
;;     (local i32)
;;     (v128.store (i32.const 0) (v128.const i32x4 0x00000001 0x00000002 0x00000003 0x00000004))
;;     (memory.copy (local.get $d) (i32.const 0) (i32.const 40))
;;     (loop $loop0
;;       (local.get $d)
;;       (v128.load align=1 (local.get 1))
;;       (local.get $d)
;;       (v128.load offset=16 align=1 (local.get 1))
;;       (v128.store offset=24 align=1 (local.get $d) (v128.load offset=24 align=1 (local.get 1)))
;;       (v128.store offset=16 align=1)
;;       (v128.store align=1)
;;       (memory.copy (local.get $d) (local.get 1) (i32.const 129))
;;       (br_if $loop0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 3))))))
