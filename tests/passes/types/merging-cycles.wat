;; Two cycles of like types become one type, and a subtype that adds nothing joins its supertype.
;; $other differs in mutability.
;; arguments: --type-merging --print
(module
  (rec
    (type $list (sub (struct (field (ref null $list)))))
    (type $even (struct (field (ref null $odd))))
    (type $odd (struct (field (ref null $even))))
    (type $sublist (sub $list (struct (field (ref null $sublist)))))
    (type $other (struct (field (mut (ref null $other))))))
  (global $even (ref null $even) (struct.new_default $even))
  (global $list (ref null $list) (struct.new_default $sublist))
  (global $other (ref null $other) (struct.new_default $other)))
;; expected:
;; (module
;;   (rec
;;     (type $list (sub (struct (field (ref null $list)))))
;;     (type $other (struct (field (mut (ref null $other))))))
;;   (global $even (ref null $list) (struct.new_default $list))
;;   (global $list (ref null $list) (struct.new_default $list))
;;   (global $other (ref null $other) (struct.new_default $other)))
