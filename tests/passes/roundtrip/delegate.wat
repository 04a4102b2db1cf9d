;; A `delegate` still skips the middle handler when the blocks around it have gone.
;; arguments: --roundtrip --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $test (export "test") (param $p i32) (result i32)
    (try $outer (result i32)
      (do
        (block
          (try
            (do (block (try (do (call $may_throw (local.get $p))) (delegate $outer))))
            (catch_all (return (i32.const 1)))))
        (i32.const 0))
      (catch_all (i32.const 2)))))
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
;;     (try $try0 (result i32)
;;       (do
;;         (try
;;           (do
;;             (try
;;               (do
;;                 (call $may_throw (local.get $p)))
;;               (delegate $try0)))
;;           (catch_all
;;             (return (i32.const 1))))
;;         (i32.const 0))
;;       (catch_all
;;         (i32.const 2)))))
