;; A `br_if` has evaluated its value, before its condition, whether or not it is taken.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (result i32)
    (block $out (result i32)
      (drop (br_if $out (call $input) (i32.eqz (call $input))))
      (i32.const 7))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (result i32)
;;     (local i32)
;;     (local.set 0 (call $input))
;;     (if (result i32) (call $input)
;;       (then
;;         (i32.const 7))
;;       (else
;;         (local.get 0)))))
