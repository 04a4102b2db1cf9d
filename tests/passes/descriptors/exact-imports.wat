;; Only an exact import is known to have exactly its type, and it is no duplicate of an inexact one.
;; arguments: --duplicate-import-elimination --optimize-instructions -g --print
(module
  (type $code (sub (func)))
  (import "host" "f" (func $exact (exact (type $code))))
  (import "host" "f" (func $inexact (type $code)))
  (elem declare func $exact $inexact)
  (func (export "run") (result i32 i32)
    (ref.test (ref (exact $code)) (ref.func $exact))
    (ref.test (ref (exact $code)) (ref.func $inexact))))
;; expected:
;; (module
;;   (type $code (sub (func)))
;;   (type (;1;) (func (result i32 i32)))
;;   (import "host" "f" (func $exact (exact (type $code))))
;;   (import "host" "f" (func $inexact (type $code)))
;;   (export "run" (func 2))
;;   (elem (;0;) declare func $exact $inexact)
;;   (func (;2;) (result i32 i32)
;;     (i32.const 1)
;;     (ref.test (ref (exact $code)) (ref.func $inexact))))
