;; An imported table may hold anything, even where a segment wrote.
;; arguments: --eval-ctors=init
(module
  (import "env" "table" (table 1 funcref))
  (elem (i32.const 0) $nothing)
  (func $nothing)
  (func (export "init") (call_indirect (i32.const 0))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: use of a table that depends on an import
;;   ...stopping
