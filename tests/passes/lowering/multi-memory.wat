;; The start of a memory is added after all operands have run, since they may move it.
;; arguments: --multi-memory-lowering --print
(module
  (memory $a (export "a") 1 2)
  (memory $b 2 3)
  (data (memory $b) (i32.const 4) "b")
  (func (export "f") (param $p i32)
    (i32.store $b (local.get $p) (i32.load $a (memory.size $a)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (memory $a 3 5)
;;   (global $start$b (mut i32) (i32.const 65536))
;;   (export "a" (memory $a))
;;   (export "f" (func 0))
;;   (func (;0;) (param $p i32)
;;     (local i32)
;;     (local.get $p)
;;     (local.set 1 (i32.load (call $size$a)))
;;     (i32.store (i32.add (global.get $start$b)) (local.get 1)))
;;   (func $size$a (result i32)
;;     (i32.shr_u (i32.sub (global.get $start$b) (i32.const 0)) (i32.const 16)))
;;   (data (;0;) (i32.const 65540) "b"))
;; fuzz-exec: nothing compared, since multi-memory-lowering changes behaviour
