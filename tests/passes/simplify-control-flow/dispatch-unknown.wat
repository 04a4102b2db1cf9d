;; A jump with a computed label must still go through the table.
;; arguments: --simplify-control-flow --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $test (export "test") (param $x i32) (local $label i32)
    (loop $dispatch
      (block $two
        (block $one
          (block $zero (br_table $zero $one $two (local.get $label)))
          (call $effect (i32.const 0))
          (local.set $label (i32.or (local.get $x) (i32.const 1)))
          (br $dispatch))
        (call $effect (i32.const 1)))
      (call $effect (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (local i32)
;;     (block $block0
;;       (block $block1
;;         (loop $loop2
;;           (block $block3
;;             (br_table $block3 $block1 $block0 (local.get 1)))
;;           (call $effect (i32.const 0))
;;           (local.set 1 (i32.or (local.get $x) (i32.const 1)))
;;           (br $loop2)))
;;       (call $effect (i32.const 1)))
;;     (call $effect (i32.const 2))))
