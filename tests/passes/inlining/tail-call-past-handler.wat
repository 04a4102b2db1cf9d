;; A callee's own tail call escapes its handlers, but not those of its caller.
;; arguments: --inlining --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $callee (param $p i32)
    (try (do (call $may_throw (i32.const 0)) (return_call $may_throw (local.get $p))) (catch_all)))
  (func $test (export "test") (param $p i32) (result i32)
    (try (do (call $callee (local.get $p))) (catch_all (return (i32.const 1))))
    (i32.const 0)))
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
;;   (func $callee (param $p i32)
;;     (try
;;       (do
;;         (call $may_throw (i32.const 0))
;;         (return_call $may_throw (local.get $p)))
;;       (catch_all)))
;;   (func $test (param $p i32) (result i32)
;;     (try
;;       (do
;;         (call $callee (local.get $p)))
;;       (catch_all
;;         (return (i32.const 1))))
;;     (i32.const 0)))
