;; A function that is annotated "never" keeps its frame and its annotation, under its new index.
;; arguments: -O3 --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $unused)
  (@binaryen.inline "\00") (func $toolchain (call $effect (i32.const 1)))
  (@metadata.code.inline "\00") (func $engine (call $effect (i32.const 1)))
  (@metadata.code.inline "\01") (func $unlikely (call $effect (i32.const 2)))
  (func $test (export "test") (call $toolchain) (call $engine) (call $unlikely)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (@binaryen.inline "\00") (func $toolchain
;;     (call $effect (i32.const 1)))
;;   (@metadata.code.inline "\00") (func $engine
;;     (call $effect (i32.const 1)))
;;   (func $test
;;     (call $toolchain)
;;     (call $engine)
;;     (call $effect (i32.const 2))))
