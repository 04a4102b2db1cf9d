;; $leaf is used as a $root, which needs the same of their fields. Nothing needs $middle or $loner's
;; supertype.
;; arguments: --unsubtyping --print
(module
  (rec
    (type $item (sub (struct)))
    (type $special (sub $item (struct (field i32))))
    (type $root (sub (struct (field (ref null $item)))))
    (type $middle (sub $root (struct (field (ref null $item) i32))))
    (type $leaf (sub $middle (struct (field (ref null $special) i32))))
    (type $loner (sub $root (struct (field (ref null $item) f32)))))
  (global $root (ref $root) (struct.new_default $leaf))
  (global $loner (ref $loner) (struct.new_default $loner)))
;; expected:
;; (module
;;   (rec
;;     (type $item (sub (struct)))
;;     (type $special (sub $item (struct (field i32))))
;;     (type $root (sub (struct (field (ref null $item)))))
;;     (type $leaf (sub $root (struct (field (ref null $special)) (field i32))))
;;     (type $loner (sub (struct (field (ref null $item)) (field f32)))))
;;   (global $root (ref $root) (struct.new_default $leaf))
;;   (global $loner (ref $loner) (struct.new_default $loner)))
