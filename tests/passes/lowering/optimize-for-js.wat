;; Only a comparison for exactly one bit does without the count.
;; arguments: --optimize-for-js --print
(module
  (func $f (export "f") (param i32 i64) (result i32 i32 i32 i32)
    (i32.eq (i32.popcnt (local.get 0)) (i32.const 1))
    (i64.eq (i64.popcnt (local.get 1)) (i64.const 1))
    (i32.eq (i32.popcnt (local.get 0)) (i32.const 2))
    (i32.gt_u (i32.popcnt (local.get 0)) (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i64) (result i32 i32 i32 i32)))
;;   (export "f" (func $f))
;;   (func $f (param i32 i64) (result i32 i32 i32 i32)
;;     (local i32 i64)
;;     (i32.gt_u
;;       (i32.xor (local.tee 2 (local.get 0)) (local.tee 2 (i32.sub (local.get 2) (i32.const 1))))
;;       (local.get 2))
;;     (i64.gt_u
;;       (i64.xor (local.tee 3 (local.get 1)) (local.tee 3 (i64.sub (local.get 3) (i64.const 1))))
;;       (local.get 3))
;;     (i32.eq (i32.popcnt (local.get 0)) (i32.const 2))
;;     (i32.gt_u (i32.popcnt (local.get 0)) (i32.const 1))))
