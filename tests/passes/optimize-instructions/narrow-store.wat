;; A store needs only the bits that it writes.
;; arguments: --optimize-instructions --print
(module
  (memory (export "memory") 1)
  (func $covered (export "covered") (param $p i32) (param $x i32)
    (i32.store8 (local.get $p) (i32.and (local.get $x) (i32.const 255))))
  (func $kept (export "kept") (param $p i32) (param $x i32)
    (i32.store16 (local.get $p) (i32.and (local.get $x) (i32.const 255)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "covered" (func $covered))
;;   (export "kept" (func $kept))
;;   (func $covered (param $p i32) (param $x i32)
;;     (i32.store8 (local.get $p) (local.get $x)))
;;   (func $kept (param $p i32) (param $x i32)
;;     (i32.store16 (local.get $p) (i32.and (local.get $x) (i32.const 255)))))
