;; A construct without a type that nothing leaves is followed by `unreachable`.
;; One that a branch, a handler or a missing `else` leaves is not.
;; arguments: --print
(module
  (tag $e)
  (func $block (result i32) (block (block (return (i32.const 1)))))
  (func $if (param i32) (result i32) (if (local.get 0) (then (unreachable)) (else (throw $e))))
  (func $loop (result i32) loop $again br $again end)
  (func $try (result i32) (try $t (do (unreachable)) (catch_all (rethrow $t))))
  (func $left (param i32)
    (block $a (br_if $a (local.get 0)) (return))
    (block $b (block $c (br_table $c $b (local.get 0))) (return))
    (block $d (try_table (catch_all $d) (throw $e)))
    (if (local.get 0) (then (return)))
    (try (do (throw $e)) (catch_all))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (type (;3;) (func (param i32)))
;;   (tag $e)
;;   (func $block (result i32)
;;     (block
;;       (block
;;         (return (i32.const 1)))
;;       (unreachable))
;;     (unreachable))
;;   (func $if (param i32) (result i32)
;;     (if (local.get 0)
;;       (then
;;         (unreachable))
;;       (else
;;         (throw $e)))
;;     (unreachable))
;;   (func $loop (result i32)
;;     (loop $again
;;       (br $again))
;;     (unreachable))
;;   (func $try (result i32)
;;     (try $t
;;       (do
;;         (unreachable))
;;       (catch_all
;;         (rethrow $t)))
;;     (unreachable))
;;   (func $left (param i32)
;;     (block $a
;;       (br_if $a (local.get 0))
;;       (return))
;;     (block $b
;;       (block $c
;;         (br_table $c $b (local.get 0)))
;;       (return))
;;     (block $d
;;       (try_table (catch_all $d)
;;         (throw $e))
;;       (unreachable))
;;     (if (local.get 0)
;;       (then
;;         (return)))
;;     (try
;;       (do
;;         (throw $e))
;;       (catch_all))))
