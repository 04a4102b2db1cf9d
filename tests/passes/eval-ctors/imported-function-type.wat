;; An imported function may really have a subtype of the type that it is given.
;; arguments: --eval-ctors=init
(module
  (type $base (sub (func)))
  (type $derived (sub $base (func)))
  (import "env" "f" (func $f (type $base)))
  (elem declare func $f)
  (func (export "init") (result i32) (ref.test (ref $derived) (ref.func $f))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: cast of an imported function
;;   ...stopping
