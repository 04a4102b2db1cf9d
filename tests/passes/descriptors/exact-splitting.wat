;; Allocations get subtypes of their own, but not where an exact type is expected.
;; arguments: --closed-world --type-ssa -g --print
(module
  (type $plain (sub (struct (field i32))))
  (type $named (sub (struct (field i64))))
  (func (export "run") (result i32 i32)
    (local $exact (ref (exact $named)))
    (ref.eq (struct.new_default $plain) (struct.new_default $plain))
    (ref.eq (local.tee $exact (struct.new_default $named)) (struct.new_default $named))))
;; expected:
;; (module
;;   (type $plain (sub (struct (field i32))))
;;   (type $named (sub (struct (field i64))))
;;   (type (;2;) (func (result i32 i32)))
;;   (rec
;;     (type (;3;) (sub $plain (struct (field i32))))
;;     (type (;4;) (sub $plain (struct (field i32)))))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32 i32)
;;     (local $exact (ref (exact $named)))
;;     (ref.eq (struct.new_default 3) (struct.new_default 4))
;;     (ref.eq (local.tee $exact (struct.new_default $named)) (struct.new_default $named))))
