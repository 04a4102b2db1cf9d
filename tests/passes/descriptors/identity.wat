;; Equal descriptors stay two objects, since a cast tells them apart.
;; arguments: --closed-world --share-constants -g --print
(module
  (rec
    (type $point (descriptor $class) (struct (field $x (mut i32))))
    (type $class (describes $point) (struct (field $id i32))))
  (global $first (ref (exact $class)) (struct.new $class (i32.const 1000000)))
  (global $second (ref (exact $class)) (struct.new $class (i32.const 1000000)))
  (func (export "run")
    (drop (ref.cast_desc_eq (ref $point) (struct.new_default_desc $point (global.get $first)) (global.get $second)))))
;; expected:
;; (module
;;   (rec
;;     (type $point (descriptor $class) (struct (field $x (mut i32))))
;;     (type $class (describes $point) (struct (field $id i32))))
;;   (type (;2;) (func))
;;   (global $first (ref (exact $class)) (struct.new $class (i32.const 1000000)))
;;   (global $second (ref (exact $class)) (struct.new $class (i32.const 1000000)))
;;   (export "run" (func 0))
;;   (func (;0;)
;;     (drop
;;       (ref.cast_desc_eq (ref $point)
;;         (struct.new_default_desc $point (global.get $first))
;;         (global.get $second)))))
