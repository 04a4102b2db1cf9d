;; Other accesses of locals stay.
;; arguments: --untee --print
(module
  (func $f (export "f") (param $x i32) (result i32)
    (local.set $x (local.tee $x (i32.eqz (local.get $x))))
    (local.get $x)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "f" (func $f))
;;   (func $f (param $x i32) (result i32)
;;     (local.set $x (i32.eqz (local.get $x)))
;;     (local.set $x (local.get $x))
;;     (local.get $x)))
