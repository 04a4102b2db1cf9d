;; An object that one initializer uses moves into it. One that is used twice must stay one object.
;; arguments: --simplify-globals --print
(module
  (type $node (struct (field anyref) (field anyref)))
  (global $once (ref $node) (struct.new_default $node))
  (global $twice (ref $node) (struct.new_default $node))
  (global $root (ref $node) (struct.new $node (global.get $once) (global.get $twice)))
  (func $test (export "test") (result i32)
    (ref.eq (global.get $twice) (ref.cast eqref (struct.get $node 1 (global.get $root))))))
;; expected:
;; (module
;;   (type $node (struct (field anyref) (field anyref)))
;;   (type (;1;) (func (result i32)))
;;   (global $twice (ref $node) (struct.new_default $node))
;;   (global $root (ref $node)
;;     (struct.new $node (struct.new_default $node) (global.get $twice)))
;;   (export "test" (func $test))
;;   (func $test (result i32)
;;     (ref.eq (global.get $twice) (ref.cast eqref (struct.get $node 1 (global.get $root))))))
