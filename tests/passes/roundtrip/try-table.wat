;; A payload arrives on the stack, and the call after the `try_table` stays outside it.
;; arguments: --roundtrip --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $test (export "test") (param $p i32) (result i32)
    (block $caught (result i32)
      (try_table (catch $error $caught) (call $may_throw (local.get $p)))
      (call $may_throw (i32.const 5))
      (return (i32.const 0)))
    (i32.clz)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (tag $error (param i32))
;;   (export "may_throw" (func $may_throw))
;;   (export "test" (func $test))
;;   (func $may_throw (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (throw $error (local.get $x)))))
;;   (func $test (param $p i32) (result i32)
;;     (i32.clz
;;       (block $block0 (result i32)
;;         (try_table (catch $error $block0)
;;           (call $may_throw (local.get $p)))
;;         (call $may_throw (i32.const 5))
;;         (return (i32.const 0))))))
