;; A global that gets a sharper type needs a null of that type to start with.
;; arguments: --enable-gc --enable-reference-types --optimize-slots --print
(module
  (type $bytes (array i8))
  (global $held (mut anyref) (ref.null array))
  (func $fill (export "fill") (global.set $held (array.new_default $bytes (i32.const 3))))
  (func $test (export "test") (result i32) (array.len (ref.cast arrayref (global.get $held)))))
;; expected:
;; (module
;;   (type $bytes (array i8))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result i32)))
;;   (global $held (mut (ref null $bytes)) (ref.null none))
;;   (export "fill" (func $fill))
;;   (export "test" (func $test))
;;   (func $fill
;;     (global.set $held (array.new_default $bytes (i32.const 3))))
;;   (func $test (result i32)
;;     (array.len (ref.cast arrayref (global.get $held)))))
