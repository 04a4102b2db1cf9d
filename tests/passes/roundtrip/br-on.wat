;; Each `br_on_*` hands its refined reference to the code that needs it.
;; arguments: --roundtrip --print
(module
  (type $box (struct (field i32)))
  (func $null (export "null") (param $r (ref null $box)) (result i32)
    (block $none (return (struct.get $box 0 (br_on_null $none (local.get $r)))))
    (i32.const -1))
  (func $cast (export "cast") (param $r anyref) (result i32)
    (struct.get $box 0
      (block $is_box (result (ref $box))
        (drop (br_on_cast $is_box anyref (ref $box) (local.get $r)))
        (return (i32.const -1))))))
;; expected:
;; (module
;;   (type $box (struct (field i32)))
;;   (type (;1;) (func (param (ref null $box)) (result i32)))
;;   (type (;2;) (func (param anyref) (result i32)))
;;   (export "null" (func $null))
;;   (export "cast" (func $cast))
;;   (func $null (param $r (ref null $box)) (result i32)
;;     (block $block0
;;       (return (struct.get $box 0 (br_on_null $block0 (local.get $r)))))
;;     (i32.const -1))
;;   (func $cast (param $r anyref) (result i32)
;;     (struct.get $box 0
;;       (block $block0 (result (ref $box))
;;         (drop (br_on_cast $block0 anyref (ref $box) (local.get $r)))
;;         (return (i32.const -1))))))
