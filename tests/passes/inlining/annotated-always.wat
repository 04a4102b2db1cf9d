;; A function that is annotated "always" is inlined though the module grows.
;; arguments: --inlining --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (@binaryen.inline "\7f") (func $always (call $effect (i32.const 100000)) (call $effect (i32.const 200000)))
  (@binaryen.inline "\7e") (func $likely (call $effect (i32.const 300000)) (call $effect (i32.const 400000)))
  (func $test (export "test") (call $always) (call $likely) (call $always) (call $likely) (call $likely)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (@binaryen.inline "\7e") (func $likely
;;     (call $effect (i32.const 300000))
;;     (call $effect (i32.const 400000)))
;;   (func $test
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000))
;;     (call $likely)
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000))
;;     (call $likely)
;;     (call $likely)))
