;; A store to a field goes if another follows, unless a read that may be of the same object is between.
;; arguments: --remove-dead-stores --print
(module
  (type $cell (struct (field (mut i32))))
  (func (export "overwritten") (param $a (ref null $cell))
    (struct.set $cell 0 (local.get $a) (i32.const 1))
    (struct.set $cell 0 (local.get $a) (i32.const 2)))
  (func (export "read_between") (param $a (ref $cell)) (param $b (ref $cell))
    (struct.set $cell 0 (local.get $a) (i32.const 1))
    (struct.set $cell 0 (local.get $a) (i32.add (struct.get $cell 0 (local.get $b)) (i32.const 2)))))
;; expected:
;; (module
;;   (type $cell (struct (field (mut i32))))
;;   (type (;1;) (func (param (ref null $cell))))
;;   (type (;2;) (func (param (ref $cell) (ref $cell))))
;;   (export "overwritten" (func 0))
;;   (export "read_between" (func 1))
;;   (func (;0;) (param $a (ref null $cell))
;;     (struct.set $cell 0 (local.get $a) (i32.const 2)))
;;   (func (;1;) (param $a (ref $cell)) (param $b (ref $cell))
;;     (struct.set $cell 0 (local.get $a) (i32.const 1))
;;     (struct.set $cell 0 (local.get $a) (i32.add (struct.get $cell 0 (local.get $b)) (i32.const 2)))))
