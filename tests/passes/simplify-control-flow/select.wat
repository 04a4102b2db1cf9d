;; A `select` runs both arms, so `p ? load(p) : 0` stays a branch, even if traps never happen.
;; arguments: --simplify-control-flow --traps-never-happen --print
(module
  (memory (export "memory") 1)
  (func $pure (export "pure") (param $p i32) (param $x i32) (result i32)
    (if (result i32) (local.get $p) (then (local.get $x)) (else (i32.const 7))))
  (func $guarded (export "guarded") (param $p i32) (result i32)
    (if (result i32) (local.get $p) (then (i32.load (local.get $p))) (else (i32.const 0)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "pure" (func $pure))
;;   (export "guarded" (func $guarded))
;;   (func $pure (param $p i32) (param $x i32) (result i32)
;;     (select (local.get $x) (i32.const 7) (local.get $p)))
;;   (func $guarded (param $p i32) (result i32)
;;     (drop (br_if 0 (i32.const 0) (i32.eqz (local.get $p))))
;;     (i32.load (local.get $p))))
