;; The last continuation type goes, and the tag with results stays. The checks still read the output.
;; arguments: --remove-unused-module-elements --print
(module
  (type $code (func))
  (type $unused (cont $code))
  (tag $ask (result i32))
  (func (export "run") (result i32) (suspend $ask)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (tag $ask (result i32))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (suspend $ask)))
