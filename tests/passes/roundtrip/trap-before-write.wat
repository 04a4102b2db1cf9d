;; A division may not sink past a store, which the host could see after the trap. A sum may.
;; arguments: --roundtrip --print
(module
  (memory (export "memory") 1)
  (func $division (export "division") (param $x i32) (result i32) (local $r i32)
    (local.set $r (i32.div_u (i32.const 9) (local.get $x)))
    (i32.store (i32.const 0) (i32.const 1))
    (i32.sub (i32.const 5) (local.get $r)))
  (func $sum (export "sum") (param $x i32) (result i32) (local $r i32)
    (local.set $r (i32.add (i32.const 9) (local.get $x)))
    (i32.store (i32.const 0) (i32.const 1))
    (i32.sub (i32.const 5) (local.get $r))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "division" (func $division))
;;   (export "sum" (func $sum))
;;   (func $division (param $x i32) (result i32)
;;     (i32.const 5)
;;     (i32.div_u (i32.const 9) (local.get $x))
;;     (i32.store (i32.const 0) (i32.const 1))
;;     (i32.sub))
;;   (func $sum (param $x i32) (result i32)
;;     (i32.store (i32.const 0) (i32.const 1))
;;     (i32.sub (i32.const 5) (i32.add (i32.const 9) (local.get $x)))))
