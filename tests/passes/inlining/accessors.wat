;; An accessor is inlined even where that adds bytes. A long constant is no accessor.
;; arguments: --inlining --print
(module
  (memory 1)
  (func $length (export "length") (param i32) (result i32) (i32.load offset=400 (local.get 0)))
  (func $pi (export "pi") (result f64) (f64.const 3.14159))
  (func (export "run") (param i32) (result i32 f64 f64)
    (call $length (call $length (local.get 0))) (call $pi) (call $pi)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result f64)))
;;   (type (;2;) (func (param i32) (result i32 f64 f64)))
;;   (memory (;0;) 1)
;;   (export "length" (func $length))
;;   (export "pi" (func $pi))
;;   (export "run" (func 2))
;;   (func $length (param i32) (result i32)
;;     (i32.load offset=400 (local.get 0)))
;;   (func $pi (result f64)
;;     (f64.const 3.14159))
;;   (func (;2;) (param i32) (result i32 f64 f64)
;;     (i32.load offset=400 (i32.load offset=400 (local.get 0)))
;;     (call $pi)
;;     (call $pi)))
