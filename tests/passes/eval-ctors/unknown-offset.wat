;; A segment at an imported offset could be anywhere in its memory.
;; arguments: --eval-ctors=init
(module
  (import "env" "base" (global $base i32))
  (memory (export "memory") 1)
  (data (global.get $base) "abc")
  (func (export "init") (i32.store8 (i32.const 3) (i32.const 1))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: use of a memory that depends on an import
;;   ...stopping
