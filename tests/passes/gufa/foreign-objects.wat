;; In an open world the outside makes objects too, with any immutable fields.
;; arguments: --print-possible-contents
(module
  (type $box (struct (field i32)))
  (func $run (export "run") (param $x anyref) (result i32)
    (i32.add
      (struct.get $box 0 (struct.new $box (i32.const 1)))
      (struct.get $box 0 (ref.cast (ref $box) (local.get $x))))))
;; expected:
;; type $box
;;   field 0: many
;; type 1
;;   parameter 0: none
;;   result 0: none
;; function $run
;;   parameter 0: cone any depth 3 or null
;;   result 0: many
