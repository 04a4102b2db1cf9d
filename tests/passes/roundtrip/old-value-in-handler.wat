;; In `x = f()` the handler sees the old x, so its local cannot hold a temporary inside the `try`.
;; arguments: --roundtrip --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $test (export "test") (param $x i32) (param $p i32) (result i32) (local $t i32)
    (try
      (do
        (call $may_throw (i32.mul (local.tee $t (i32.clz (local.get $p))) (local.get $t)))
        (call $may_throw (local.get $p))
        (local.set $x (i32.const 2)))
      (catch_all))
    (local.get $x)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (tag $error (param i32))
;;   (export "may_throw" (func $may_throw))
;;   (export "test" (func $test))
;;   (func $may_throw (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (throw $error (local.get $x)))))
;;   (func $test (param $x i32) (param $p i32) (result i32)
;;     (local i32)
;;     (try
;;       (do
;;         (call $may_throw (i32.mul (local.tee 2 (i32.clz (local.get $p))) (local.get 2)))
;;         (call $may_throw (local.get $p))
;;         (local.set $x (i32.const 2)))
;;       (catch_all))
;;     (local.get $x)))
