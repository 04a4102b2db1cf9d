;; With a type for each allocation, each read is known.
;; arguments: --type-ssa --gufa --print
(module
  (type $box (struct (field i32)))
  (type $single (struct (field i64)))
  (func $first (param (ref $box)) (result i32) (struct.get $box 0 (local.get 0)))
  (func $second (param (ref $box)) (result i32) (struct.get $box 0 (local.get 0)))
  (func (export "run") (result i32)
    (drop (struct.new $single (i64.const 0)))
    (i32.add (call $first (struct.new $box (i32.const 1))) (call $second (struct.new $box (i32.const 2))))))
;; expected:
;; (module
;;   (type $box (sub (struct (field i32))))
;;   (type $single (struct (field i64)))
;;   (type (;2;) (func (param (ref $box)) (result i32)))
;;   (type (;3;) (func (result i32)))
;;   (rec
;;     (type (;4;) (sub final $box (struct (field i32))))
;;     (type (;5;) (sub final $box (struct (field i32)))))
;;   (export "run" (func 2))
;;   (func $first (param (ref $box)) (result i32)
;;     (i32.const 1))
;;   (func $second (param (ref $box)) (result i32)
;;     (i32.const 2))
;;   (func (;2;) (result i32)
;;     (drop (call $first (struct.new 4 (i32.const 1))))
;;     (drop (call $second (struct.new 5 (i32.const 2))))
;;     (i32.const 3)))
