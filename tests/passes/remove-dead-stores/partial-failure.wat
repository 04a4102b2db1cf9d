;; A wider store may be out of bounds where the first was not, unless an earlier access has reached
;; as far.
;; arguments: --remove-dead-stores --print
(module
  (memory (export "memory") 1)
  (func $unproven (export "unproven") (param $p i32)
    (i32.store (local.get $p) (i32.const 1))
    (i64.store (local.get $p) (i64.const 2)))
  (func $proven (export "proven") (param $p i32)
    (i32.store offset=8 (local.get $p) (i32.const 0))
    (i32.store (local.get $p) (i32.const 1))
    (i64.store (local.get $p) (i64.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "unproven" (func $unproven))
;;   (export "proven" (func $proven))
;;   (func $unproven (param $p i32)
;;     (i32.store (local.get $p) (i32.const 1))
;;     (i64.store (local.get $p) (i64.const 2)))
;;   (func $proven (param $p i32)
;;     (i32.store offset=8 (local.get $p) (i32.const 0))
;;     (i64.store (local.get $p) (i64.const 2))))
