;; A tail call ties the results of two functions together. Their parameters can still go.
;; arguments: --dae --print
(module
  (func $callee (param $unused i32) (result i32) (i32.const 1))
  (func $jumper (result i32) (return_call $callee (i32.const 1000)))
  (func $test (export "test") (drop (call $jumper)) (drop (call $callee (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func))
;;   (export "test" (func $test))
;;   (func $callee (result i32)
;;     (i32.const 1))
;;   (func $jumper (result i32)
;;     (return_call $callee))
;;   (func $test
;;     (drop (call $jumper))
;;     (drop (call $callee))))
