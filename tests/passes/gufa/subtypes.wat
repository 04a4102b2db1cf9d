;; A write through a supertype reaches only the subtypes that its reference may have.
;; arguments: -cw --print-possible-contents
(module
  (type $base (sub (struct (field (mut i32)))))
  (type $child (sub $base (struct (field (mut i32)) (field i32))))
  (type $grandchild (sub $child (struct (field (mut i32)) (field i32) (field i32))))
  (func $set (param (ref $base)) (struct.set $base 0 (local.get 0) (i32.const 1)))
  (func $get (param (ref $base)) (result i32) (struct.get $base 0 (local.get 0)))
  (func $run (export "run") (result i32)
    (call $set (struct.new_default $base))
    (call $set (struct.new_default $child))
    (call $get (struct.new_default $grandchild))))
;; expected:
;; type $base
;;   field 0: many
;; type $child
;;   field 0: many
;;   field 1: literal i32 0
;; type $grandchild
;;   field 0: literal i32 0
;;   field 1: literal i32 0
;;   field 2: literal i32 0
;; type 3
;;   parameter 0: none
;; type 4
;;   parameter 0: none
;;   result 0: none
;; type 5
;;   result 0: none
;; function $set
;;   parameter 0: cone $base depth 1
;; function $get
;;   parameter 0: cone $grandchild depth 0
;;   result 0: literal i32 0
;;   struct.get v4: literal i32 0
;; function $run
;;   result 0: literal i32 0
;;   struct.new_default v2: cone $base depth 0
;;   struct.new_default v4: cone $child depth 0
;;   call v7: literal i32 0
