;; The two constants are chosen to have one hash. The code with the second is no repeat of the rest.
;; arguments: --outlining --print
(module
  (memory (export "memory") 1)
  (func $a (export "a") (param $p i32)
    (v128.store (local.get $p) (i64x2.add (v128.load (local.get $p)) (v128.const i64x2 8395 2582))))
  (func $b (export "b") (param $p i32)
    (v128.store (local.get $p) (i64x2.add (v128.load (local.get $p)) (v128.const i64x2 8395 2582))))
  (func $c (export "c") (param $p i32)
    (v128.store (local.get $p) (i64x2.add (v128.load (local.get $p)) (v128.const i64x2 8395 2582))))
  (func $other (export "other") (param $p i32)
    (v128.store (local.get $p) (i64x2.add (v128.load (local.get $p)) (v128.const i64x2 5592 10611)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "a" (func $a))
;;   (export "b" (func $b))
;;   (export "c" (func $c))
;;   (export "other" (func $other))
;;   (func $a (param $p i32)
;;     (v128.store
;;       (local.get $p)
;;       (i64x2.add
;;         (v128.load (local.get $p))
;;         (v128.const i32x4 0x000020cb 0x00000000 0x00000a16 0x00000000))))
;;   (func $b (param $p i32)
;;     (v128.store
;;       (local.get $p)
;;       (i64x2.add
;;         (v128.load (local.get $p))
;;         (v128.const i32x4 0x000020cb 0x00000000 0x00000a16 0x00000000))))
;;   (func $c (param $p i32)
;;     (v128.store
;;       (local.get $p)
;;       (i64x2.add
;;         (v128.load (local.get $p))
;;         (v128.const i32x4 0x000020cb 0x00000000 0x00000a16 0x00000000))))
;;   (func $other (param $p i32)
;;     (call $other.outlined (local.get $p)))
;;   (func $other.outlined (param i32)
;;     (v128.store
;;       (local.get 0)
;;       (i64x2.add
;;         (v128.load (local.get 0))
;;         (v128.const i32x4 0x000015d8 0x00000000 0x00002973 0x00000000)))))
