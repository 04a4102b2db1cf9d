;; With the promise, an unused load or division goes, but a call stays.
;; arguments: --optimize-instructions --traps-never-happen --print
(module
  (import "host" "input" (func $input (result i32)))
  (memory (export "memory") 1)
  (func $test (export "test") (param $x i32)
    (drop (i32.load (local.get $x)))
    (drop (i32.div_u (call $input) (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (drop (call $input))))
