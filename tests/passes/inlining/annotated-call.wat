;; A call that is annotated "never" stays a call.
;; arguments: --inlining --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $kept (param $x i32) (call $effect (local.get $x)))
  (func $inlined (param $x i32) (call $effect (local.get $x)))
  (func $test (export "test")
    (@metadata.code.inline "\00") (call $kept (i32.const 1))
    (@metadata.code.inline "\01") (call $inlined (i32.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $kept (param $x i32)
;;     (call $effect (local.get $x)))
;;   (func $test
;;     (@metadata.code.inline "\00") (call $kept (i32.const 1))
;;     (call $effect (i32.const 2))))
