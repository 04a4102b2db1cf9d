;; A `rethrow` keeps naming the outer of two catches.
;; arguments: --roundtrip --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $test (export "test") (param $p i32)
    (try $outer
      (do (call $may_throw (local.get $p)))
      (catch_all
        (block
          (try
            (do (call $may_throw (i32.const 77)))
            (catch_all (block (rethrow $outer)))))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (tag $error (param i32))
;;   (export "may_throw" (func $may_throw))
;;   (export "test" (func $test))
;;   (func $may_throw (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (throw $error (local.get $x)))))
;;   (func $test (param $p i32)
;;     (try $try0
;;       (do
;;         (call $may_throw (local.get $p)))
;;       (catch_all
;;         (try
;;           (do
;;             (call $may_throw (i32.const 77)))
;;           (catch_all
;;             (rethrow $try0)))))))
