;; A store goes if a later one covers it whole.
;; arguments: --remove-dead-stores --print
(module
  (memory (export "memory") 1)
  (func $covered (export "covered") (param $p i32)
    (i32.store (local.get $p) (i32.const 1))
    (i32.store (local.get $p) (i32.const 2)))
  (func $partly (export "partly") (param $p i32)
    (i32.store (local.get $p) (i32.const 1))
    (i32.store16 (local.get $p) (i32.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "covered" (func $covered))
;;   (export "partly" (func $partly))
;;   (func $covered (param $p i32)
;;     (i32.store (local.get $p) (i32.const 2)))
;;   (func $partly (param $p i32)
;;     (i32.store (local.get $p) (i32.const 1))
;;     (i32.store16 (local.get $p) (i32.const 2))))
