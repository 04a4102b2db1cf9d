;; The first use of a value with several is a `local.tee`.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (result i32) (local $r i32)
    (local.set $r (call $input))
    (i32.mul (local.get $r) (local.get $r))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (result i32)
;;     (local i32)
;;     (i32.mul (local.tee 0 (call $input)) (local.get 0))))
