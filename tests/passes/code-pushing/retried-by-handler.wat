;; A value is not pushed into the body of a `try` that its handler runs again.
;; arguments: --code-pushing --print
(module
  (import "fuzz" "log" (func $log (param i32)))
  (func (export "f") (param $x i32) (local $y i32)
    (local.set $y (i32.mul (local.get $x) (local.get $x)))
    (loop $again
      (try_table (catch_all $again)
        (call $log (local.get $y))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "fuzz" "log" (func $log (param i32)))
;;   (export "f" (func 1))
;;   (func (;1;) (param $x i32)
;;     (local $y i32)
;;     (local.set $y (i32.mul (local.get $x) (local.get $x)))
;;     (loop $again
;;       (try_table (catch_all $again)
;;         (call $log (local.get $y))))))
