;; A result goes if every caller drops it or returns it in vain, or if it is always one constant.
;; One real use of a varying result keeps it.
;; arguments: --dae --print
(module
  (global $g (export "g") (mut i32) (i32.const 1))
  (func $ignored (result i32) (global.set $g (i32.const 2)) (global.get $g))
  (func $relay (result i32) (call $ignored))
  (func $constant (result i32)
    (if (global.get $g) (then (return (i32.const 5))))
    (i32.const 5))
  (func $used (result i32) (global.get $g))
  (func $test (export "test") (result i32)
    (drop (call $relay))
    (drop (call $used))
    (i32.add (call $constant) (call $used))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func))
;;   (global $g (mut i32) (i32.const 1))
;;   (export "g" (global $g))
;;   (export "test" (func $test))
;;   (func $ignored
;;     (global.set $g (i32.const 2)))
;;   (func $relay
;;     (call $ignored))
;;   (func $constant
;;     (if (global.get $g)
;;       (then
;;         (return))))
;;   (func $used (result i32)
;;     (global.get $g))
;;   (func $test (result i32)
;;     (call $relay)
;;     (drop (call $used))
;;     (call $constant)
;;     (i32.add (i32.const 5) (call $used))))
