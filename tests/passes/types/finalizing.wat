;; Only a private type without subtypes becomes final.
;; arguments: --type-finalizing --closed-world --print
(module
  (type $public (sub (struct (field f32))))
  (type $base (sub (struct)))
  (type $leaf (sub $base (struct)))
  (global (export "public") (ref null $public) (ref.null none))
  (global $leaf (ref null $leaf) (ref.null none)))
;; expected:
;; (module
;;   (type $public (sub (struct (field f32))))
;;   (type $base (sub (struct)))
;;   (type $leaf (sub final $base (struct)))
;;   (global (;0;) (ref null $public) (ref.null none))
;;   (global $leaf (ref null $leaf) (ref.null none))
;;   (export "public" (global 0)))
