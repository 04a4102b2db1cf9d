;; A local that only carries a value out of two arms becomes the result of the `if`.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $x i32) (result i32) (local $r i32)
    (if (local.get $x)
      (then (local.set $r (call $input)))
      (else (local.set $r (i32.const 7))))
    (i32.clz (local.get $r))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (result i32)
;;     (i32.clz
;;       (if (result i32) (local.get $x)
;;         (then
;;           (call $input))
;;         (else
;;           (i32.const 7))))))
