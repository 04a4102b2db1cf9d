;; A result needs no `drop` before a trap or a return, unless later code reaches below it or may fall
;; out of the block.
;; arguments: -s 1 --roundtrip --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (import "host" "input" (func $input (result i32)))
  (func $trap (export "trap")
    (drop (call $input)) (drop (call $input)) unreachable)
  (func $beneath (export "beneath")
    (call $input) (drop (call $input)) (call $effect) unreachable)
  (func $falls_out (export "falls_out") (param $x i32)
    (drop (call $input)) (if (local.get $x) (then unreachable))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "trap" (func $trap))
;;   (export "beneath" (func $beneath))
;;   (export "falls_out" (func $falls_out))
;;   (func $trap
;;     (call $input)
;;     (call $input)
;;     (unreachable))
;;   (func $beneath
;;     (call $input)
;;     (drop (call $input))
;;     (call $effect)
;;     (unreachable))
;;   (func $falls_out (param $x i32)
;;     (drop (call $input))
;;     (if (local.get $x)
;;       (then
;;         (unreachable)))))
