;; A tail call leaves its `try` first, so its callee is not inlined there. That of a plain call is.
;; arguments: --inlining --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $first (param $p i32) (result i32) (call $may_throw (local.get $p)) (i32.const 0))
  (func $second (param $p i32) (result i32) (call $may_throw (local.get $p)) (i32.const 0))
  (func $tail_site (export "tail_site") (param $p i32) (result i32)
    (try (result i32) (do (return_call $first (local.get $p))) (catch_all (i32.const 1))))
  (func $plain_site (export "plain_site") (param $p i32) (result i32)
    (try (result i32) (do (call $second (local.get $p))) (catch_all (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (tag $error (param i32))
;;   (export "may_throw" (func $may_throw))
;;   (export "tail_site" (func $tail_site))
;;   (export "plain_site" (func $plain_site))
;;   (func $may_throw (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (throw $error (local.get $x)))))
;;   (func $first (param $p i32) (result i32)
;;     (call $may_throw (local.get $p))
;;     (i32.const 0))
;;   (func $tail_site (param $p i32) (result i32)
;;     (try
;;       (do
;;         (return_call $first (local.get $p)))
;;       (catch_all))
;;     (i32.const 1))
;;   (func $plain_site (param $p i32) (result i32)
;;     (try (result i32)
;;       (do
;;         (call $may_throw (local.get $p))
;;         (i32.const 0))
;;       (catch_all
;;         (i32.const 1)))))
