;; A subtype that adds nothing merges with its supertype ($plain), unless a test for exactly the
;; supertype tells them apart ($told). Types with descriptors never merge.
;; arguments: --closed-world --type-merging -g --print
(module
  (rec
    (type $plain (sub (struct (field i32))))
    (type $plain.sub (sub $plain (struct (field i32))))
    (type $told (sub (struct (field i64))))
    (type $told.sub (sub $told (struct (field i64))))
    (type $a (descriptor $a.class) (struct))
    (type $a.class (describes $a) (struct))
    (type $b (descriptor $b.class) (struct))
    (type $b.class (describes $b) (struct)))
  (func (export "run") (result i32 i32 i32)
    (ref.test (ref $plain) (struct.new_default $plain.sub))
    (ref.test (ref (exact $told)) (struct.new_default $told.sub))
    (ref.eq (struct.new_desc $a (struct.new $a.class)) (struct.new_desc $b (struct.new $b.class)))))
;; expected:
;; (module
;;   (rec
;;     (type $plain (sub (struct (field i32))))
;;     (type $told (sub (struct (field i64))))
;;     (type $told.sub (sub $told (struct (field i64))))
;;     (type $a (descriptor $a.class) (struct))
;;     (type $a.class (describes $a) (struct))
;;     (type $b (descriptor $b.class) (struct))
;;     (type $b.class (describes $b) (struct)))
;;   (type (;7;) (func (result i32 i32 i32)))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32 i32 i32)
;;     (ref.test (ref $plain) (struct.new_default $plain))
;;     (ref.test (ref (exact $told)) (struct.new_default $told.sub))
;;     (ref.eq (struct.new_desc $a (struct.new $a.class)) (struct.new_desc $b (struct.new $b.class)))))
