;; Merging undoes a split.
;; arguments: --type-ssa --type-merging --type-finalizing --print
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
;;   (type $box (struct (field i32)))
;;   (type $single (struct (field i64)))
;;   (type (;2;) (func (param (ref $box)) (result i32)))
;;   (type (;3;) (func (result i32)))
;;   (export "run" (func 2))
;;   (func $first (param (ref $box)) (result i32)
;;     (struct.get $box 0 (local.get 0)))
;;   (func $second (param (ref $box)) (result i32)
;;     (struct.get $box 0 (local.get 0)))
;;   (func (;2;) (result i32)
;;     (drop (struct.new $single (i64.const 0)))
;;     (i32.add
;;       (call $first (struct.new $box (i32.const 1)))
;;       (call $second (struct.new $box (i32.const 2))))))
