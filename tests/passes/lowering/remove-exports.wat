;; A pattern matches a whole name.
;; arguments: --remove-exports=__*,main --print
(module
  (memory (export "__memory") 1)
  (func (export "main") (export "main2") (export "a__b")))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1)
;;   (export "main2" (func 0))
;;   (export "a__b" (func 0))
;;   (func (;0;)))
;; fuzz-exec: nothing compared, since remove-exports changes behaviour
