;; Equal tails under different handlers stay apart.
;; arguments: --code-folding --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $test (export "test") (param $x i32) (param $p i32) (result i32)
    (if (local.get $x)
      (then
        (try
          (do (call $may_throw (local.get $p)) (call $may_throw (i32.const 100000)) (unreachable))
          (catch_all (return (i32.const 1))))))
    (call $may_throw (local.get $p)) (call $may_throw (i32.const 100000)) (unreachable)))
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
;;     (if (i32.eqz (local.get $x))
;;       (then
;;         (call $may_throw (local.get $p))
;;         (call $may_throw (i32.const 100000))
;;         (unreachable)))
;;     (try (result i32)
;;       (do
;;         (call $may_throw (local.get $p))
;;         (call $may_throw (i32.const 100000))
;;         (unreachable))
;;       (catch_all
;;         (i32.const 1)))))
