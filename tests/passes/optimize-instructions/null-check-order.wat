;; A null check fires before the call that follows it, so `struct.set` cannot stand in for it.
;; arguments: --optimize-instructions --print
(module
  (type $cell (struct (field (mut i32))))
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $c (ref null $cell))
    (struct.set $cell 0 (ref.as_non_null (local.get $c)) (call $input))))
;; expected:
;; (module
;;   (type $cell (struct (field (mut i32))))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param (ref null $cell))))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $c (ref null $cell))
;;     (struct.set $cell 0 (ref.as_non_null (local.get $c)) (call $input))))
