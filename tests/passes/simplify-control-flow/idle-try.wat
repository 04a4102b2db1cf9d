;; A `try` goes if nothing in it can throw: it catches no traps. Any import may throw.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (memory (export "memory") 1)
  (func $idle (export "idle") (param $p i32)
    (try (do (i32.store (local.get $p) (i32.const 1))) (catch_all (call $effect (i32.const 2)))))
  (func $needed (export "needed")
    (try (do (call $effect (i32.const 1))) (catch_all (call $effect (i32.const 2))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "idle" (func $idle))
;;   (export "needed" (func $needed))
;;   (func $idle (param $p i32)
;;     (i32.store (local.get $p) (i32.const 1)))
;;   (func $needed
;;     (try
;;       (do
;;         (call $effect (i32.const 1)))
;;       (catch_all
;;         (call $effect (i32.const 2))))))
