;; Removing a parameter does not pay for a new type, unless enough calls share it.
;; arguments: --dae --print
(module
  (func $rare (param i32 i64 i64) (result i64) (i64.add (local.get 1) (local.get 2)))
  (func $common (param i32 i64 i64) (result i64) (local.get 1))
  (func $test (export "test") (param i32 i64 i64) (result i64)
    (call $rare (local.get 0) (local.get 1) (local.get 2))
    (call $common (local.get 0) (local.get 1) (local.get 2))
    i64.add))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i64 i64) (result i64)))
;;   (type (;1;) (func (param i64) (result i64)))
;;   (export "test" (func $test))
;;   (func $rare (param i32 i64 i64) (result i64)
;;     (i64.add (local.get 1) (local.get 2)))
;;   (func $common (param i64) (result i64)
;;     (local.get 0))
;;   (func $test (param i32 i64 i64) (result i64)
;;     (i64.add (call $rare (local.get 0) (local.get 1) (local.get 2)) (call $common (local.get 1)))))
