;; A function goes into its one caller, unless an export or a table keeps it anyway.
;; arguments: --inlining --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (table funcref (elem $in_table))
  (func $private (call $effect (i32.const 1000)) (call $effect (i32.const 1001)))
  (func $exported (export "exported") (call $effect (i32.const 2000)) (call $effect (i32.const 2001)))
  (func $in_table (call $effect (i32.const 3000)) (call $effect (i32.const 3001)))
  (func $test (export "test") (call $private) (call $exported) (call $in_table)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (table (;0;) 1 1 funcref)
;;   (export "exported" (func $exported))
;;   (export "test" (func $test))
;;   (elem (;0;) (i32.const 0) func $in_table)
;;   (func $exported
;;     (call $effect (i32.const 2000))
;;     (call $effect (i32.const 2001)))
;;   (func $in_table
;;     (call $effect (i32.const 3000))
;;     (call $effect (i32.const 3001)))
;;   (func $test
;;     (call $effect (i32.const 1000))
;;     (call $effect (i32.const 1001))
;;     (call $exported)
;;     (call $in_table)))
