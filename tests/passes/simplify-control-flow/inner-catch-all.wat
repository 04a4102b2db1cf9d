;; Only `catch_all` stops everything, and so makes the `try` around it idle.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (tag $error)
  (func $all (export "all") (result i32)
    (try (do (try (do (call $effect (i32.const 1))) (catch_all))) (catch_all (return (i32.const 1))))
    (i32.const 0))
  (func $one_tag (export "one_tag") (result i32)
    (try (do (try (do (call $effect (i32.const 1))) (catch $error))) (catch_all (return (i32.const 1))))
    (i32.const 0)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (tag $error)
;;   (export "all" (func $all))
;;   (export "one_tag" (func $one_tag))
;;   (func $all (result i32)
;;     (try
;;       (do
;;         (call $effect (i32.const 1)))
;;       (catch_all))
;;     (i32.const 0))
;;   (func $one_tag (result i32)
;;     (try (result i32)
;;       (do
;;         (try
;;           (do
;;             (call $effect (i32.const 1)))
;;           (catch $error))
;;         (i32.const 0))
;;       (catch_all
;;         (i32.const 1)))))
