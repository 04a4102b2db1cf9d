;; A type and its descriptor leave their supertypes together ($loose), or stay together, even if
;; only the descriptor is used as its supertype ($held).
;; arguments: --closed-world --unsubtyping -g --print
(module
  (rec
    (type $base (sub (descriptor $base.class) (struct)))
    (type $base.class (sub (describes $base) (struct)))
    (type $loose (sub $base (descriptor $loose.class) (struct (field i32))))
    (type $loose.class (sub $base.class (describes $loose) (struct)))
    (type $held (sub $base (descriptor $held.class) (struct (field i64))))
    (type $held.class (sub $base.class (describes $held) (struct))))
  (global $class (ref $base.class) (struct.new $held.class))
  (func (export "run") (result i32)
    (struct.get $loose 0 (struct.new_default_desc $loose (struct.new $loose.class)))))
;; expected:
;; (module
;;   (rec
;;     (type $base (sub (descriptor $base.class) (struct)))
;;     (type $base.class (sub (describes $base) (struct)))
;;     (type $loose (sub (descriptor $loose.class) (struct (field i32))))
;;     (type $loose.class (sub (describes $loose) (struct)))
;;     (type $held (sub $base (descriptor $held.class) (struct (field i64))))
;;     (type $held.class (sub $base.class (describes $held) (struct))))
;;   (type (;6;) (func (result i32)))
;;   (global $class (ref $base.class) (struct.new $held.class))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (struct.get $loose 0 (struct.new_default_desc $loose (struct.new $loose.class)))))
