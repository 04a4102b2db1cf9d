;; A value with one use waits on the stack, beneath statements and whole constructs.
;; arguments: --roundtrip --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (import "host" "input" (func $input (result i32)))
  (func $statement (export "statement") (result i32) (local $r i32)
    (local.set $r (call $input))
    (call $effect (i32.const 1))
    (local.get $r))
  (func $construct (export "construct") (param $x i32) (result i32) (local $r i32)
    (local.set $r (call $input))
    (if (local.get $x) (then (call $effect (i32.const 1))))
    (local.get $r)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "statement" (func $statement))
;;   (export "construct" (func $construct))
;;   (func $statement (result i32)
;;     (call $input)
;;     (call $effect (i32.const 1)))
;;   (func $construct (param $x i32) (result i32)
;;     (call $input)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 1))))))
