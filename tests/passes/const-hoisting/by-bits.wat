;; Constants are compared by their bits: NaNs with different payloads are not one.
;; arguments: --const-hoisting --print
(module
  (import "host" "take" (func $take (param f64 f64)))
  (func $test (export "test")
    (call $take (f64.const nan:0x123456789) (f64.const nan:0x123456789))
    (call $take (f64.const nan:0x123456789) (f64.const nan:0x123456788))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64 f64)))
;;   (type (;1;) (func))
;;   (import "host" "take" (func $take (param f64 f64)))
;;   (export "test" (func $test))
;;   (func $test
;;     (local f64)
;;     (call $take (local.tee 0 (f64.const nan:0x123456789)) (local.get 0))
;;     (call $take (local.get 0) (f64.const nan:0x123456788))))
