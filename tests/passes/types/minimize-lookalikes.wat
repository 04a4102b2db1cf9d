;; A cycle stays a group. Groups that would be the same share one, and one that would be the same
;; as a public group gets a brand.
;; arguments: --minimize-rec-groups --closed-world --print
(module
  (type $public (array i8))
  (rec
    (type $all (struct (field (ref $left) (ref $right) (ref $bytes) (ref $ping))))
    (type $left (struct (field i32)))
    (type $ping (struct (field (ref null $pong))))
    (type $right (struct (field i32)))
    (type $pong (array (ref $ping)))
    (type $bytes (array i8)))
  (global (export "public") (ref null $public) (ref.null none))
  (global $all (ref null $all) (ref.null none)))
;; expected:
;; (module
;;   (type $public (array i8))
;;   (rec
;;     (type $left (struct (field i32)))
;;     (type $right (struct (field i32))))
;;   (rec
;;     (type $bytes (array i8))
;;     (type (;4;) (struct)))
;;   (rec
;;     (type $ping (struct (field (ref null $pong))))
;;     (type $pong (array (ref $ping))))
;;   (type $all (struct
;;     (field (ref $left))
;;     (field (ref $right))
;;     (field (ref $bytes))
;;     (field (ref $ping))))
;;   (global (;0;) (ref null $public) (ref.null none))
;;   (global $all (ref null $all) (ref.null none))
;;   (export "public" (global 0)))
