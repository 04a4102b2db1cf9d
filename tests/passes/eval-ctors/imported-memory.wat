;; An imported memory may hold anything.
;; arguments: --eval-ctors=init
(module
  (import "env" "memory" (memory 1))
  (func (export "init") (i32.store8 (i32.const 3) (i32.load8_u (i32.const 0)))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: use of a memory that depends on an import
;;   ...stopping
