;; The only subtype that is allocated stands for its supertype ($plain), unless that is named
;; exactly ($named). An exact type that is never allocated becomes `none`.
;; arguments: --closed-world --abstract-type-refining -g --print
(module
  (type $plain (sub (struct)))
  (type $plain.sub (sub $plain (struct (field i32))))
  (type $named (sub (struct (field i64))))
  (type $named.sub (sub $named (struct (field i64))))
  (type $ghost (struct (field f32)))
  (func (export "run") (result i32 i32 i32)
    (ref.test (ref $plain) (struct.new_default $plain.sub))
    (ref.test (ref (exact $named)) (struct.new_default $named.sub))
    (ref.test (ref (exact $ghost)) (struct.new_default $named.sub))))
;; expected:
;; (module
;;   (type $plain.sub (sub (struct (field i32))))
;;   (type $named (sub (struct (field i64))))
;;   (type $named.sub (sub $named (struct (field i64))))
;;   (type (;3;) (func (result i32 i32 i32)))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32 i32 i32)
;;     (ref.test (ref $plain.sub) (struct.new_default $plain.sub))
;;     (ref.test (ref (exact $named)) (struct.new_default $named.sub))
;;     (ref.test (ref none) (struct.new_default $named.sub))))
