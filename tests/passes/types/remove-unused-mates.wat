;; An unused member leaves a private group, but not a public one.
;; arguments: --remove-unused-types --closed-world --print
(module
  (rec (type $public (struct)) (type $public_mate (array i8)))
  (rec (type $private (struct (field i32))) (type $private_mate (array i16)))
  (global (export "public") (ref null $public) (ref.null none))
  (global $private (ref null $private) (ref.null none)))
;; expected:
;; (module
;;   (rec
;;     (type $public (struct))
;;     (type $public_mate (array i8)))
;;   (type $private (struct (field i32)))
;;   (global (;0;) (ref null $public) (ref.null none))
;;   (global $private (ref null $private) (ref.null none))
;;   (export "public" (global 0)))
