;; An exported table and one that code reads keep their entries. So does a segment that covers a
;; callable entry of another.
;; arguments: --prune-tables --print
(module
  (table $exported (export "table") 1 funcref)
  (table $read 1 funcref)
  (table $covered 1 funcref)
  (elem (table $exported) (i32.const 0) func $uncalled)
  (elem (table $read) (i32.const 0) func $uncalled)
  (elem (table $covered) (i32.const 0) func $called)
  (elem (table $covered) (i32.const 0) func $uncalled)
  (func $called)
  (func $uncalled (param i64))
  (func $is_null (export "is_null") (result i32) (ref.is_null (table.get $read (i32.const 0))))
  (func $call (export "call") (call_indirect $covered (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i64)))
;;   (type (;2;) (func (result i32)))
;;   (table $exported 1 funcref)
;;   (table $read 1 funcref)
;;   (table $covered 1 funcref)
;;   (export "table" (table $exported))
;;   (export "is_null" (func $is_null))
;;   (export "call" (func $call))
;;   (elem (;0;) (i32.const 0) func $uncalled)
;;   (elem (;1;) (table $read) (i32.const 0) func $uncalled)
;;   (elem (;2;) (table $covered) (i32.const 0) func $called)
;;   (elem (;3;) (table $covered) (i32.const 0) func $uncalled)
;;   (func $called)
;;   (func $uncalled (param i64))
;;   (func $is_null (result i32)
;;     (ref.is_null (table.get $read (i32.const 0))))
;;   (func $call
;;     (call_indirect $covered (i32.const 0))))
