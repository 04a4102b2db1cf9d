;; An unused initializer goes, unless its descriptor may be null: then instantiation may trap.
;; arguments: -O2 --closed-world -g --print
(module
  (rec
    (type $point (descriptor $class) (struct (field $x (mut i32))))
    (type $class (describes $point) (struct (field $id i32))))
  (import "host" "class" (global $given (ref null (exact $class))))
  (global $own (ref (exact $class)) (struct.new_default $class))
  (global $safe (ref $point) (struct.new_desc $point (i32.const 0) (global.get $own)))
  (global $doubtful (ref $point) (struct.new_desc $point (i32.const 0) (global.get $given)))
  (elem $segment anyref (struct.new_default_desc $point (global.get $given))))
;; expected:
;; (module
;;   (rec
;;     (type $point (descriptor $class) (struct (field $x (mut i32))))
;;     (type $class (describes $point) (struct (field $id i32))))
;;   (import "host" "class" (global $given (ref null (exact $class))))
;;   (global $doubtful (ref $point) (struct.new_desc $point (i32.const 0) (global.get $given)))
;;   (elem $segment anyref (item (struct.new_default_desc $point (global.get $given)))))
