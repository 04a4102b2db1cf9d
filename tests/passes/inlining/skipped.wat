;; Skipping wasm-opt's name for the inliner stops all inlining.
;; arguments: -O3 --skip-pass=inlining-optimizing --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $callee (call $effect (i32.const 1)))
  (func $test (export "test") (call $callee)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $callee
;;     (call $effect (i32.const 1)))
;;   (func $test
;;     (call $callee)))
