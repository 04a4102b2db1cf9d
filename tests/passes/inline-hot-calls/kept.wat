;; These calls stay: of a callee with a handler, with a tail call or under --no-inline; and one on the
;; way to a trap. A callee that throws is inlined under a handler.
;; arguments: --no-inline=pinned --inline-hot-calls --print
(module
  (tag $stop)
  (func $throws (export "throws") (param i32) (if (local.get 0) (then (throw $stop))))
  (func $catches (export "catches") (param i32)
    (block $caught (try_table (catch_all $caught) (call $throws (local.get 0)))))
  (func $pinned (export "pinned") (param i32) (result i32) (i32.clz (local.get 0)))
  (func $tail (export "tail") (param i32) (result i32) (return_call $pinned (local.get 0)))
  (func $plain (export "plain") (param i32) (result i32) (i32.ctz (local.get 0)))
  (func (export "loop") (local $i i32)
    (loop $turn
      (call $catches (call $tail (call $pinned (local.get $i))))
      (block $caught (try_table (catch_all $caught) (call $throws (local.get $i))))
      (if (i32.eq (local.get $i) (i32.const 7)) (then (drop (call $plain (local.get $i))) unreachable))
      (br_if $turn (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 9))))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (tag $stop)
;;   (export "throws" (func $throws))
;;   (export "catches" (func $catches))
;;   (export "pinned" (func $pinned))
;;   (export "tail" (func $tail))
;;   (export "plain" (func $plain))
;;   (export "loop" (func 5))
;;   (func $throws (param i32)
;;     (if (local.get 0)
;;       (then
;;         (throw $stop))))
;;   (func $catches (param i32)
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (if (local.get 0)
;;           (then
;;             (throw $stop))))))
;;   (func $pinned (param i32) (result i32)
;;     (i32.clz (local.get 0)))
;;   (func $tail (param i32) (result i32)
;;     (return_call $pinned (local.get 0)))
;;   (func $plain (param i32) (result i32)
;;     (i32.ctz (local.get 0)))
;;   (func (;5;)
;;     (local i32)
;;     (loop $loop0
;;       (call $catches (call $tail (call $pinned (local.get 0))))
;;       (block $block1
;;         (try_table (catch_all $block1)
;;           (if (local.get 0)
;;             (then
;;               (throw $stop)))))
;;       (if (i32.eq (local.get 0) (i32.const 7))
;;         (then
;;           (call $plain (local.get 0))
;;           (unreachable)))
;;       (br_if $loop0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 9))))))
