;; At -Oz two branches to one place share a `br_if`, unless the second condition may trap.
;; arguments: -s 2 --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $pure (export "pure") (param $x i32) (param $y i32)
    (br_if 0 (i32.lt_u (local.get $x) (local.get $y))) (br_if 0 (i32.eq (local.get $y) (i32.const 7))) (call $effect (local.get $x)))
  (func $guarded (export "guarded") (param $x i32) (param $y i32)
    (br_if 0 (i32.eq (local.get $y) (i32.const 0))) (br_if 0 (i32.div_u (local.get $x) (local.get $y))) (call $effect (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "pure" (func $pure))
;;   (export "guarded" (func $guarded))
;;   (func $pure (param $x i32) (param $y i32)
;;     (br_if 0
;;       (i32.or (i32.lt_u (local.get $x) (local.get $y)) (i32.eq (local.get $y) (i32.const 7))))
;;     (call $effect (local.get $x)))
;;   (func $guarded (param $x i32) (param $y i32)
;;     (br_if 0 (i32.eq (local.get $y) (i32.const 0)))
;;     (br_if 0 (i32.div_u (local.get $x) (local.get $y)))
;;     (call $effect (local.get $x))))
