;; A private signature joins a public one, unless an indirect call tells them apart.
;; arguments: --type-merging --print
(module
  (rec (type $free (func (result i32))) (type $called (func (result i32))))
  (table $table funcref (elem $run))
  (func $free (type $free) (call_indirect (type $called) (i32.const 0)))
  (func $run (export "run") (result i32) (call $free)))
;; expected:
;; (module
;;   (rec
;;     (type $called (func (result i32)))
;;     (type (;1;) (struct)))
;;   (type (;2;) (func (result i32)))
;;   (table $table 1 1 funcref)
;;   (export "run" (func $run))
;;   (elem (;0;) (i32.const 0) func $run)
;;   (func $free (result i32)
;;     (call_indirect (type $called) (result i32) (i32.const 0)))
;;   (func $run (result i32)
;;     (call $free)))
