;; In `x = 1; f(); x = 2` the first write is live if the handler reads x, and dead if not.
;; arguments: --roundtrip --print
(module
  (tag $error (param i32))
  (func $may_throw (export "may_throw") (param $x i32)
    (if (local.get $x) (then (throw $error (local.get $x)))))
  (func $read (export "read") (param $p i32) (result i32) (local $x i32)
    (try
      (do (local.set $x (i32.const 1)) (call $may_throw (local.get $p)) (local.set $x (i32.const 2)))
      (catch_all (return (i32.mul (local.get $x) (i32.const 10)))))
    (local.get $x))
  (func $unread (export "unread") (param $p i32) (result i32) (local $x i32)
    (try
      (do (local.set $x (i32.const 1)) (call $may_throw (local.get $p)) (local.set $x (i32.const 2)))
      (catch_all (return (i32.const 10))))
    (local.get $x)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (tag $error (param i32))
;;   (export "may_throw" (func $may_throw))
;;   (export "read" (func $read))
;;   (export "unread" (func $unread))
;;   (func $may_throw (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (throw $error (local.get $x)))))
;;   (func $read (param $p i32) (result i32)
;;     (local i32)
;;     (try
;;       (do
;;         (local.set 1 (i32.const 1))
;;         (call $may_throw (local.get $p))
;;         (local.set 1 (i32.const 2)))
;;       (catch_all
;;         (return (i32.mul (local.get 1) (i32.const 10)))))
;;     (local.get 1))
;;   (func $unread (param $p i32) (result i32)
;;     (try
;;       (do
;;         (call $may_throw (local.get $p)))
;;       (catch_all
;;         (return (i32.const 10))))
;;     (i32.const 2)))
