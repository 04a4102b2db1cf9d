;; An arm that two tests lead to is written once, and the other arm branches past it.
;; arguments: --roundtrip --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (import "host" "input" (func $input (result i32)))
  (func $test (export "test") (param $x i32)
    (block $done
      (block $either
        (if (local.get $x) (then (br $either)))
        (if (call $input) (then (br $either)))
        (call $effect (i32.const 1))
        (br $done))
      (call $effect (i32.const 2)))
    (call $effect (i32.const 3))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (block $block0
;;       (if (i32.eqz (local.get $x))
;;         (then
;;           (if (i32.eqz (call $input))
;;             (then
;;               (call $effect (i32.const 1))
;;               (br $block0)))))
;;       (call $effect (i32.const 2)))
;;     (call $effect (i32.const 3))))
