;; What an immutable global holds need not be an object, and then has no type to test or compare.
;; arguments: --precompute --print
(module
  (type $box (struct))
  (global $number eqref (ref.i31 (i32.const 1)))
  (func $is_box (export "is_box") (result i32) (ref.test (ref $box) (global.get $number)))
  (func $is_i31 (export "is_i31") (result i32) (ref.test (ref i31) (global.get $number))))
;; expected:
;; (module
;;   (type $box (struct))
;;   (type (;1;) (func (result i32)))
;;   (global $number eqref (ref.i31 (i32.const 1)))
;;   (export "is_box" (func $is_box))
;;   (export "is_i31" (func $is_i31))
;;   (func $is_box (result i32)
;;     (ref.test (ref $box) (global.get $number)))
;;   (func $is_i31 (result i32)
;;     (ref.test (ref i31) (global.get $number))))
