;; A store joins an allocation with a descriptor, unless that may trap before the value's effects.
;; Zeros need not be spelled out.
;; arguments: --heap-store-optimization --optimize-instructions --print
(module
  (rec
    (type $point (descriptor $class) (struct (field $x (mut i32))))
    (type $class (describes $point) (struct (field $id i32))))
  (import "host" "next" (func $next (result i32)))
  (func (export "joined") (result anyref)
    (local $p (ref $point))
    (local.set $p (struct.new_default_desc $point (struct.new_default $class)))
    (struct.set $point $x (local.get $p) (call $next))
    (local.get $p))
  (func (export "null") (param (ref null (exact $class))) (result anyref)
    (local $p (ref $point))
    (local.set $p (struct.new_desc $point (i32.const 0) (local.get 0)))
    (struct.set $point $x (local.get $p) (call $next))
    (local.get $p)))
;; expected:
;; (module
;;   (rec
;;     (type $point (descriptor $class) (struct (field $x (mut i32))))
;;     (type $class (describes $point) (struct (field $id i32))))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func (result anyref)))
;;   (type (;4;) (func (param (ref null (exact $class))) (result anyref)))
;;   (import "host" "next" (func $next (result i32)))
;;   (export "joined" (func 1))
;;   (export "null" (func 2))
;;   (func (;1;) (result anyref)
;;     (struct.new_desc $point (call $next) (struct.new_default $class)))
;;   (func (;2;) (param (ref null (exact $class))) (result anyref)
;;     (local (ref null $point))
;;     (struct.set $point $x (local.tee 1 (struct.new_default_desc $point (local.get 0))) (call $next))
;;     (local.get 1)))
