;; An unused argument is cut out if it is pure. A load may trap, so it stays and is dropped, and a
;; tee becomes a set. The parameters that stay keep their names.
;; arguments: --dae --print
(module
  (memory 1)
  (func $callee (param $unused i32) (param $used i32) (result i32) (local.get $used))
  (func $test (export "test") (param $x i32) (result i32) (local $y i32)
    (call $callee (i32.add (local.get $x) (i32.const 1000)) (local.get $x))
    (call $callee (i32.load (local.get $x)) (i32.const 1))
    (call $callee (local.tee $y (i32.const 7)) (local.get $y))
    i32.add
    i32.add))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "test" (func $test))
;;   (func $callee (param $used i32) (result i32)
;;     (local.get $used))
;;   (func $test (param $x i32) (result i32)
;;     (local $y i32)
;;     (call $callee (local.get $x))
;;     (drop (i32.load (local.get $x)))
;;     (call $callee (i32.const 1))
;;     (local.set $y (i32.const 7))
;;     (i32.add (i32.add (call $callee (local.get $y))))))
