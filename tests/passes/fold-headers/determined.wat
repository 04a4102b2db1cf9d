;; The class number goes with the vtable, and moves there. The other field varies for one vtable.
;; arguments: --enable-gc --enable-reference-types --closed-world --fold-headers --optimize-slots --print
(module
  (type $table (sub (struct (field $first i32))))
  (type $longer (sub $table (struct (field $first i32) (field $second i32))))
  (type $object (struct (field $table (ref $table)) (field $class i32) (field $varies i32)))
  (global $cat (ref $table) (struct.new $table (i32.const 1)))
  (global $dog (ref $longer) (struct.new $longer (i32.const 2) (i32.const 3)))
  (global $last (mut (ref null $object)) (ref.null none))
  (func $cats (export "cats")
    (global.set $last (struct.new $object (global.get $cat) (i32.const 10) (i32.const 1)))
    (global.set $last (struct.new $object (global.get $cat) (i32.const 10) (i32.const 2))))
  (func $dogs (export "dogs")
    (global.set $last (struct.new $object (global.get $dog) (i32.const 20) (i32.const 3)))
    (global.set $last (struct.new $object (global.get $dog) (i32.const 20) (i32.const 3))))
  (func $test (export "test") (result i32)
    (i32.add (struct.get $object $class (global.get $last)) (struct.get $object $varies (global.get $last)))))
;; expected:
;; (module
;;   (type $table (sub (struct (field i32))))
;;   (type $longer (sub $table (struct (field i32))))
;;   (type $object (struct (field $table (ref $table)) (field $varies i32)))
;;   (type (;3;) (func))
;;   (type (;4;) (func (result i32)))
;;   (global $last (mut (ref null $object)) (ref.null none))
;;   (global $cat (ref $table) (struct.new $table (i32.const 10)))
;;   (global $dog (ref $longer) (struct.new $longer (i32.const 20)))
;;   (export "cats" (func $cats))
;;   (export "dogs" (func $dogs))
;;   (export "test" (func $test))
;;   (func $cats
;;     (global.set $last (struct.new $object (global.get $cat) (i32.const 1)))
;;     (global.set $last (struct.new $object (global.get $cat) (i32.const 2))))
;;   (func $dogs
;;     (global.set $last (struct.new $object (global.get $dog) (i32.const 3)))
;;     (global.set $last (struct.new $object (global.get $dog) (i32.const 3))))
;;   (func $test (result i32)
;;     (i32.add
;;       (struct.get $table 0 (struct.get $object $table (global.get $last)))
;;       (struct.get $object $varies (global.get $last)))))
