;; A cheap first test is inlined, and the rest called. A test after a write to a local is not.
;; arguments: --inlining --optimize-level=3 --partial-inlining-ifs=1 --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $guarded (export "guarded") (param $x i32)
    (if (local.get $x) (then (return)))
    (call $effect (i32.const 100000)) (call $effect (i32.const 200000)))
  (func $writes_first (export "writes_first") (param $x i32)
    (local.set $x (i32.clz (local.get $x)))
    (if (local.get $x) (then (return)))
    (call $effect (i32.const 100000)) (call $effect (i32.const 200000)))
  (func $test (export "test") (param $x i32) (call $guarded (local.get $x)) (call $writes_first (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "guarded" (func $guarded))
;;   (export "writes_first" (func $writes_first))
;;   (export "test" (func $test))
;;   (func $guarded (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (return)))
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000)))
;;   (func $writes_first (param $x i32)
;;     (local.set $x (i32.clz (local.get $x)))
;;     (if (local.get $x)
;;       (then
;;         (return)))
;;     (call $effect (i32.const 100000))
;;     (call $effect (i32.const 200000)))
;;   (func $test (param $x i32)
;;     (if (i32.eqz (local.get $x))
;;       (then
;;         (call $guarded (local.get $x))))
;;     (call $writes_first (local.get $x))))
