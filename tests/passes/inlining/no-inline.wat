;; A function that matches the pattern keeps its own frame: it is neither inlined nor merged.
;; arguments: --no-inline=*frame* -O3 --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $a_frame (call $effect (i32.const 1)))
  (func $frame_too (call $effect (i32.const 1)))
  (func $fram (call $effect (i32.const 2)))
  (func $test (export "test") (call $a_frame) (call $frame_too) (call $fram)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $a_frame
;;     (call $effect (i32.const 1)))
;;   (func $frame_too
;;     (call $effect (i32.const 1)))
;;   (func $test
;;     (call $a_frame)
;;     (call $frame_too)
;;     (call $effect (i32.const 2))))
