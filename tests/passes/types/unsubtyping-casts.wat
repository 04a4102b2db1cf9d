;; $traveller meets a cast to $base after a trip through externref. $stayer never meets one.
;; arguments: --unsubtyping --print
(module
  (rec
    (type $base (sub (struct)))
    (type $traveller (sub $base (struct)))
    (type $stayer (sub $base (struct))))
  (func (export "run") (result i32)
    (drop (ref.eq (struct.new $stayer) (ref.null none)))
    (ref.test (ref $base) (any.convert_extern (extern.convert_any (struct.new $traveller))))))
;; expected:
;; (module
;;   (rec
;;     (type $base (sub (struct)))
;;     (type $traveller (sub $base (struct)))
;;     (type $stayer (sub (struct))))
;;   (type (;3;) (func (result i32)))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (drop (ref.eq (struct.new $stayer) (ref.null none)))
;;     (ref.test (ref $base) (any.convert_extern (extern.convert_any (struct.new $traveller))))))
