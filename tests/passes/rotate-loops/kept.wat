;; These stay: a test that calls, a test that is at the bottom, and a loop that holds a `try`.
;; arguments: --rotate-loops --print
(module
  (tag $stop)
  (func $below (param i32) (result i32) (i32.lt_u (local.get 0) (i32.const 3)))
  (func (export "calls") (result i32) (local $i i32)
    (loop $turn
      (if (call $below (local.get $i))
        (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br $turn))))
    (local.get $i))
  (func (export "bottom") (result i32) (local $i i32)
    (loop $turn
      (if (i32.lt_u (local.get $i) (i32.const 9))
        (then (br_if $turn (i32.and (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))))
    (local.get $i))
  (func (export "handler") (result i32) (local $i i32)
    (loop $turn
      (if (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))
        (then (try_table (catch_all $turn) (throw $stop)))))
    (local.get $i)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func (result i32)))
;;   (tag $stop)
;;   (export "calls" (func 1))
;;   (export "bottom" (func 2))
;;   (export "handler" (func 3))
;;   (func $below (param i32) (result i32)
;;     (i32.lt_u (local.get 0) (i32.const 3)))
;;   (func (;1;) (result i32)
;;     (local $i i32)
;;     (loop $turn
;;       (if (call $below (local.get $i))
;;         (then
;;           (local.set $i (i32.add (local.get $i) (i32.const 1)))
;;           (br $turn))))
;;     (local.get $i))
;;   (func (;2;) (result i32)
;;     (local $i i32)
;;     (loop $turn
;;       (if (i32.lt_u (local.get $i) (i32.const 9))
;;         (then
;;           (br_if $turn
;;             (i32.and (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))))
;;     (local.get $i))
;;   (func (;3;) (result i32)
;;     (local $i i32)
;;     (loop $turn
;;       (if (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))
;;         (then
;;           (try_table (catch_all $turn)
;;             (throw $stop)))))
;;     (local.get $i)))
