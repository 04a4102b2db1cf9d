;; A field gets the type of what is stored if casts then go. The other would only grow.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --optimize-instructions --print
(module
  (type $value (struct (field i32)))
  (type $box (struct (field $cast anyref) (field $compared eqref)))
  (global $box (mut (ref null $box)) (ref.null none))
  (func $fill (export "fill") (param $x i32)
    (global.set $box (struct.new $box (struct.new $value (local.get $x)) (struct.new $value (i32.const 1)))))
  (func $test (export "test") (result i32)
    (i32.add
      (struct.get $value 0 (ref.cast (ref $value) (struct.get $box $cast (global.get $box))))
      (ref.eq (struct.get $box $compared (global.get $box)) (ref.i31 (i32.const 0))))))
;; expected:
;; (module
;;   (type $value (struct (field i32)))
;;   (type $box (struct (field $cast (ref $value)) (field $compared eqref)))
;;   (type (;2;) (func (param i32)))
;;   (type (;3;) (func (result i32)))
;;   (global $box (mut (ref null $box)) (ref.null none))
;;   (export "fill" (func $fill))
;;   (export "test" (func $test))
;;   (func $fill (param $x i32)
;;     (global.set $box
;;       (struct.new $box (struct.new $value (local.get $x)) (struct.new $value (i32.const 1)))))
;;   (func $test (result i32)
;;     (i32.add
;;       (struct.get $value 0 (struct.get $box $cast (global.get $box)))
;;       (ref.eq (struct.get $box $compared (global.get $box)) (ref.i31 (i32.const 0))))))
