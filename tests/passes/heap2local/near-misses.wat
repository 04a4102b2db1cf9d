;; An object stays if it is passed on, merged with another, or indexed out of bounds or by a variable.
;; arguments: --heap2local --print
(module
  (type $cell (struct (field (mut i32))))
  (type $list (array (mut i32)))
  (global $kept (mut (ref null $cell)) (ref.null none))
  (func (export "escapes") (result i32) (local $c (ref $cell))
    (global.set $kept (local.tee $c (struct.new $cell (i32.const 1))))
    (struct.get $cell 0 (local.get $c)))
  (func (export "merged") (param $x i32) (result i32)
    (struct.get $cell 0
      (if (result (ref null $cell)) (local.get $x) (then (struct.new $cell (i32.const 1))) (else (global.get $kept)))))
  (func (export "out_of_bounds") (result i32)
    (array.get $list (array.new_default $list (i32.const 2)) (i32.const 2)))
  (func (export "any_index") (param $x i32) (result i32)
    (array.get $list (array.new_default $list (i32.const 2)) (local.get $x))))
;; expected:
;; (module
;;   (type $cell (struct (field (mut i32))))
;;   (type $list (array (mut i32)))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func (param i32) (result i32)))
;;   (global $kept (mut (ref null $cell)) (ref.null none))
;;   (export "escapes" (func 0))
;;   (export "merged" (func 1))
;;   (export "out_of_bounds" (func 2))
;;   (export "any_index" (func 3))
;;   (func (;0;) (result i32)
;;     (local (ref null $cell))
;;     (global.set $kept (local.tee 0 (struct.new $cell (i32.const 1))))
;;     (struct.get $cell 0 (local.get 0)))
;;   (func (;1;) (param $x i32) (result i32)
;;     (struct.get $cell 0
;;       (if (result (ref null $cell)) (local.get $x)
;;         (then
;;           (struct.new $cell (i32.const 1)))
;;         (else
;;           (global.get $kept)))))
;;   (func (;2;) (result i32)
;;     (array.get $list (array.new_default $list (i32.const 2)) (i32.const 2)))
;;   (func (;3;) (param $x i32) (result i32)
;;     (array.get $list (array.new_default $list (i32.const 2)) (local.get $x))))
