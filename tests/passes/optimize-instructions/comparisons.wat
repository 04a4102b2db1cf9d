;; A negation or an offset folds into a comparison, but an offset may wrap past an ordering.
;; arguments: --optimize-instructions --print
(module
  (func $negated (export "negated") (param $x i32) (param $y i32) (result i32)
    (i32.eqz (i32.lt_s (local.get $x) (local.get $y))))
  (func $equality (export "equality") (param $x i32) (result i32)
    (i32.eq (i32.add (local.get $x) (i32.const 2)) (i32.const 7)))
  (func $ordering (export "ordering") (param $x i32) (result i32)
    (i32.lt_u (i32.add (local.get $x) (i32.const 2)) (i32.const 7))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "negated" (func $negated))
;;   (export "equality" (func $equality))
;;   (export "ordering" (func $ordering))
;;   (func $negated (param $x i32) (param $y i32) (result i32)
;;     (i32.ge_s (local.get $x) (local.get $y)))
;;   (func $equality (param $x i32) (result i32)
;;     (i32.eq (local.get $x) (i32.const 5)))
;;   (func $ordering (param $x i32) (result i32)
;;     (i32.lt_u (i32.add (local.get $x) (i32.const 2)) (i32.const 7))))
