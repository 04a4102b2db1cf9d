;; Arms that end alike share their tail; arms that end otherwise do not.
;; arguments: --code-folding --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $alike (export "alike") (param $x i32)
    (if (local.get $x)
      (then (call $effect (i32.const 1)) (call $effect (i32.clz (local.get $x))) (call $effect (i32.const 1000)))
      (else (call $effect (i32.clz (local.get $x))) (call $effect (i32.const 1000)))))
  (func $different (export "different") (param $x i32)
    (if (local.get $x)
      (then (call $effect (i32.const 1000)) (call $effect (i32.clz (local.get $x))))
      (else (call $effect (i32.const 1000)) (call $effect (i32.ctz (local.get $x)))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "alike" (func $alike))
;;   (export "different" (func $different))
;;   (func $alike (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 1))))
;;     (call $effect (i32.clz (local.get $x)))
;;     (call $effect (i32.const 1000)))
;;   (func $different (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 1000))
;;         (call $effect (i32.clz (local.get $x))))
;;       (else
;;         (call $effect (i32.const 1000))
;;         (call $effect (i32.ctz (local.get $x)))))))
