;; `f() & 0` still calls f, and `f() - f()` is not zero.
;; arguments: --optimize-instructions --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $masked (export "masked") (result i32) (i32.and (call $input) (i32.const 0)))
  (func $twice (export "twice") (result i32) (i32.sub (call $input) (call $input))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "masked" (func $masked))
;;   (export "twice" (func $twice))
;;   (func $masked (result i32)
;;     (drop (call $input))
;;     (i32.const 0))
;;   (func $twice (result i32)
;;     (i32.sub (call $input) (call $input))))
