;; An object and its descriptor are kept in locals, through a cast by that descriptor. One whose
;; descriptor may be null must still trap, and a cast by another descriptor must still fail.
;; arguments: --optimize-instructions --heap2local --print
(module
  (rec
    (type $point (descriptor $class) (struct (field $x (mut i32))))
    (type $class (describes $point) (struct (field $id i32))))
  (func (export "local") (param i32) (result i32)
    (local $p (ref $point)) (local $c (ref (exact $class)))
    (local.set $c (struct.new $class (local.get 0)))
    (local.set $p (ref.cast_desc_eq (ref $point) (struct.new_default_desc $point (local.get $c)) (local.get $c)))
    (struct.set $point $x (local.get $p) (struct.get $class $id (ref.get_desc $point (local.get $p))))
    (struct.get $point $x (local.get $p)))
  (func (export "null") (param (ref null (exact $class)))
    (struct.set $point $x (struct.new_default_desc $point (local.get 0)) (i32.const 1)))
  (func (export "other")
    (drop
      (ref.cast_desc_eq (ref $point)
        (struct.new_default_desc $point (struct.new_default $class))
        (struct.new_default $class)))))
;; expected:
;; (module
;;   (rec
;;     (type $point (descriptor $class) (struct (field $x (mut i32))))
;;     (type $class (describes $point) (struct (field $id i32))))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (type (;3;) (func (param (ref null (exact $class)))))
;;   (type (;4;) (func))
;;   (export "local" (func 0))
;;   (export "null" (func 1))
;;   (export "other" (func 2))
;;   (func (;0;) (param i32) (result i32)
;;     (local.get 0))
;;   (func (;1;) (param (ref null (exact $class)))
;;     (struct.set $point $x (struct.new_default_desc $point (local.get 0)) (i32.const 1)))
;;   (func (;2;)
;;     (drop
;;       (ref.cast_desc_eq (ref $point)
;;         (struct.new_default_desc $point (struct.new_default $class))
;;         (struct.new_default $class)))))
