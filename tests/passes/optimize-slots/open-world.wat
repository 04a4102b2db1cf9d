;; In an open world an exported anyref lets the outside read any struct.
;; arguments: --enable-gc --enable-reference-types --optimize-slots --print
(module
  (type $object (struct (field (mut i32))))
  (func $test (export "test") (result anyref) (struct.new $object (i32.const 1))))
;; expected:
;; (module
;;   (type $object (struct (field (mut i32))))
;;   (type (;1;) (func (result anyref)))
;;   (export "test" (func $test))
;;   (func $test (result anyref)
;;     (struct.new $object (i32.const 1))))
