;; A branch hint goes with inlined code, and goes away with a branch that is decided.
;; arguments: -O2 --print
(module
  (import "m" "rare" (func $rare (param i32)))
  (func $check (param $x i32) (param $y i32)
    (@metadata.code.branch_hint "\00") (if (local.get $x) (then (call $rare (i32.const 1))))
    (@metadata.code.branch_hint "\00") (if (local.get $y) (then (call $rare (i32.const 2)))))
  (func (export "run") (param $x i32)
    (call $check (i32.const 1) (local.get $x))
    (call $rare (i32.const 3))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "m" "rare" (func $rare (param i32)))
;;   (export "run" (func 1))
;;   (func (;1;) (param $x i32)
;;     (call $rare (i32.const 1))
;;     (@metadata.code.branch_hint "\00") (if (local.get $x)
;;       (then
;;         (call $rare (i32.const 2))))
;;     (call $rare (i32.const 3))))
