;; Only a function that a segment gives is promised to stay. A slot that it leaves null may be filled.
;; arguments: --directize --pass-arg=directize-initial-contents-immutable --print
(module
  (import "env" "table" (table $table 2 funcref))
  (elem (table $table) (i32.const 0) funcref (ref.func $seven) (ref.null func))
  (func $seven (result i32) (i32.const 7))
  (func $test (export "test") (result i32)
    (table.set $table (i32.const 1) (ref.func $seven))
    (i32.add
      (call_indirect $table (result i32) (i32.const 0))
      (call_indirect $table (result i32) (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "env" "table" (table $table 2 funcref))
;;   (export "test" (func $test))
;;   (elem (;0;) (i32.const 0) funcref (ref.func $seven) (ref.null func))
;;   (func $seven (result i32)
;;     (i32.const 7))
;;   (func $test (result i32)
;;     (table.set (i32.const 1) (ref.func $seven))
;;     (i32.add (call $seven) (call_indirect (result i32) (i32.const 1)))))
