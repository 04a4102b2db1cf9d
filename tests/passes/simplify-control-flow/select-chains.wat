;; A switch without branches gets a shorter form, which has none either.
;; arguments: -s 1 --simplify-control-flow --print
(module
  (func $line (export "line") (param $x i32) (param $y i32) (result i32)
    (select (i32.const 10) (select (i32.const 11) (select (i32.const 12) (local.get $y) (i32.eq (local.get $x) (i32.const 2))) (i32.eq (local.get $x) (i32.const 1))) (i32.eqz (local.get $x))))
  (func $members (export "members") (param $x i32) (result i32)
    (i32.or (i32.or (i32.or (i32.eq (local.get $x) (i32.const 1)) (i32.eq (local.get $x) (i32.const 4))) (i32.eq (local.get $x) (i32.const 6))) (i32.eq (local.get $x) (i32.const 9))))
  (func $two_subjects (export "two_subjects") (param $x i32) (param $y i32) (result i32)
    (select (i32.const 10) (select (i32.const 11) (i32.const 12) (i32.eq (local.get $y) (i32.const 1))) (i32.eqz (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "line" (func $line))
;;   (export "members" (func $members))
;;   (export "two_subjects" (func $two_subjects))
;;   (func $line (param $x i32) (param $y i32) (result i32)
;;     (select
;;       (i32.add (local.get $x) (i32.const 10))
;;       (local.get $y)
;;       (i32.lt_u (local.get $x) (i32.const 3))))
;;   (func $members (param $x i32) (result i32)
;;     (i32.and (i32.lt_u (local.get $x) (i32.const 10)) (i32.rotr (i32.const 594) (local.get $x))))
;;   (func $two_subjects (param $x i32) (param $y i32) (result i32)
;;     (select
;;       (i32.const 10)
;;       (select (i32.const 11) (i32.const 12) (i32.eq (local.get $y) (i32.const 1)))
;;       (i32.eqz (local.get $x)))))
