;; $shape has one subtype that is allocated, which takes its place. $animal has two.
;; arguments: --abstract-type-refining --print
(module
  (rec
    (type $shape (sub (struct (field i32))))
    (type $circle (sub $shape (struct (field i32 f32))))
    (type $square (sub $shape (struct (field i32 f64))))
    (type $animal (sub (struct)))
    (type $cat (sub $animal (struct)))
    (type $dog (sub $animal (struct))))
  (global $shape (ref $shape) (struct.new_default $circle))
  (global $cat (ref $animal) (struct.new $cat))
  (global $dog (ref $animal) (struct.new $dog))
  (func (export "run") (result i32)
    (i32.add (struct.get $shape 0 (global.get $shape)) (ref.test (ref $square) (global.get $shape)))))
;; expected:
;; (module
;;   (rec
;;     (type $circle (sub (struct (field i32) (field f32))))
;;     (type $animal (sub (struct)))
;;     (type $cat (sub $animal (struct)))
;;     (type $dog (sub $animal (struct))))
;;   (type (;4;) (func (result i32)))
;;   (global $shape (ref $circle) (struct.new_default $circle))
;;   (global $cat (ref $animal) (struct.new $cat))
;;   (global $dog (ref $animal) (struct.new $dog))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (i32.add (struct.get $circle 0 (global.get $shape)) (ref.test (ref none) (global.get $shape)))))
