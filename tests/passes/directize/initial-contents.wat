;; The argument promises that filled slots stay. The host may still fill an empty one.
;; arguments: --directize --pass-arg=directize-initial-contents-immutable --print
(module
  (table (export "table") 2 funcref)
  (elem (i32.const 0) $callee)
  (func $callee)
  (func $test (export "test")
    (call_indirect (i32.const 0))
    (call_indirect (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (table (;0;) 2 funcref)
;;   (export "table" (table 0))
;;   (export "test" (func $test))
;;   (elem (;0;) (i32.const 0) func $callee)
;;   (func $callee)
;;   (func $test
;;     (call $callee)
;;     (call_indirect (i32.const 1))))
