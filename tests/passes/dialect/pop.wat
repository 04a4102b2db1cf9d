;; `pop` stands for what the `catch` has put on the stack.
;; arguments: --print
(module
  (tag $one (param i32))
  (tag $two (param i32 i64))
  (func (export "f") (result i64)
    (try (result i64)
      (do (throw $two (i32.const 1) (i64.const 2)))
      (catch $one (i64.extend_i32_u (i32.sub (pop i32) (i32.const 1))))
      (catch $two (tuple.extract 2 1 (pop (tuple i32 i64)))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i64)))
;;   (type (;2;) (func (result i64)))
;;   (tag $one (param i32))
;;   (tag $two (param i32 i64))
;;   (export "f" (func 0))
;;   (func (;0;) (result i64)
;;     (local i64)
;;     (try (result i64)
;;       (do
;;         (throw $two (i32.const 1) (i64.const 2)))
;;       (catch $one
;;         (i64.extend_i32_u (i32.sub (i32.const 1))))
;;       (catch $two
;;         (local.set 0)
;;         (drop)
;;         (local.get 0)))))
