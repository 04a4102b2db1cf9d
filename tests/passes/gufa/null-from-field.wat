;; A read that always gives null keeps its check, and its user gets a null of its own hierarchy.
;; arguments: --enable-gc --enable-reference-types --closed-world --gufa --print
(module
  (type $box (struct (field externref)))
  (global $box (mut (ref null $box)) (ref.null none))
  (func $fill (export "fill") (global.set $box (struct.new_default $box)))
  (func $test (export "test") (result anyref) (any.convert_extern (struct.get $box 0 (global.get $box)))))
;; expected:
;; (module
;;   (type $box (struct (field externref)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result anyref)))
;;   (global $box (mut (ref null $box)) (ref.null none))
;;   (export "fill" (func $fill))
;;   (export "test" (func $test))
;;   (func $fill
;;     (global.set $box (struct.new_default $box)))
;;   (func $test (result anyref)
;;     (drop (ref.as_non_null (global.get $box)))
;;     (any.convert_extern (ref.null noextern))))
