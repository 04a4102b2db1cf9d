;; An argument under another result of the same call cannot be dropped. One that a `br_if` carries
;; is needed there, and is dropped after it. Unreachable code may lack its arguments.
;; arguments: --dae --print
(module
  (func $pair (result i32 i32) (i32.const 1) (i32.const 2))
  (func $buried (param i32 i32))
  (func $carried (param i32))
  (func $test (export "test") (param $x i32) (result i32)
    (call $buried (call $pair))
    (call $carried (i32.const 1000))
    (call $carried (br_if 0 (i32.const 3) (local.get $x)))
    unreachable
    call $carried))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (type (;2;) (func (param i32)))
;;   (type (;3;) (func (param i32) (result i32)))
;;   (type (;4;) (func))
;;   (export "test" (func $test))
;;   (func $pair (result i32 i32)
;;     (i32.const 1)
;;     (i32.const 2))
;;   (func $buried (param i32))
;;   (func $carried)
;;   (func $test (param $x i32) (result i32)
;;     (call $pair)
;;     (drop)
;;     (call $buried)
;;     (call $carried)
;;     (drop (br_if 0 (i32.const 3) (local.get $x)))
;;     (call $carried)
;;     (unreachable)
;;     (call $carried)))
