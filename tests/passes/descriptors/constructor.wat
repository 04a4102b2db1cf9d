;; A constructor's objects are written out after their descriptors.
;; arguments: --eval-ctors=start -g --print
(module
  (rec
    (type $point (descriptor $class) (struct (field $x (mut i32))))
    (type $class (describes $point) (struct (field $id i32))))
  (global $origin (mut (ref null $point)) (ref.null none))
  (func (export "start")
    (global.set $origin (struct.new_desc $point (i32.const 3) (struct.new $class (i32.const 4)))))
  (func (export "id") (result i32) (struct.get $class $id (ref.get_desc $point (global.get $origin)))))
;; expected:
;; trying to eval start
;;   ...success on start.
;; (module
;;   (rec
;;     (type $point (descriptor $class) (struct (field $x (mut i32))))
;;     (type $class (describes $point) (struct (field $id i32))))
;;   (type (;2;) (func (result i32)))
;;   (global (;0;) (ref (exact $class)) (struct.new $class (i32.const 4)))
;;   (global (;1;) (ref (exact $point)) (struct.new_desc $point (i32.const 3) (global.get 0)))
;;   (global $origin (mut (ref null $point)) (global.get 1))
;;   (export "id" (func 0))
;;   (func (;0;) (result i32)
;;     (struct.get $class $id (ref.get_desc $point (global.get $origin)))))
