;; The optimizing variant cleans up the callers that it changed, and no other function.
;; arguments: --inlining-optimizing --print
(module
  (func $double (param $x i32) (result i32) (i32.add (local.get $x) (local.get $x)))
  (func $caller (export "caller") (result i32) (call $double (i32.const 4)))
  (func $other (export "other") (result i32) (i32.add (i32.const 4) (i32.const 4))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (export "caller" (func $caller))
;;   (export "other" (func $other))
;;   (func $caller (result i32)
;;     (i32.const 8))
;;   (func $other (result i32)
;;     (i32.add (i32.const 4) (i32.const 4))))
