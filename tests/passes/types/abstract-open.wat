;; In an open world the outside may allocate any struct that it can pass in.
;; arguments: --abstract-type-refining --print
(module
  (type $box (struct (field i32)))
  (func (export "test") (param externref) (result i32)
    (ref.test (ref $box) (any.convert_extern (local.get 0)))))
;; expected:
;; (module
;;   (type $box (struct (field i32)))
;;   (type (;1;) (func (param externref) (result i32)))
;;   (export "test" (func 0))
;;   (func (;0;) (param externref) (result i32)
;;     (ref.test (ref $box) (any.convert_extern (local.get 0)))))
