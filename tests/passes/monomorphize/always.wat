;; Every call with a constant gets a copy.
;; arguments: --monomorphize-always --print
(module
  (import "env" "log" (func $log (param i32)))
  (func $maybe (param $verbose i32) (param $x i32)
    (if (local.get $verbose) (then (call $log (local.get $x)) (call $log (i32.const 1000)))))
  (func $test (export "test") (param $x i32)
    (call $maybe (i32.const 1) (local.get $x))
    (call $maybe (local.get $x) (local.get $x))
    (call $maybe (i32.const 0) (i32.const 1000000))
    (call $maybe (i32.const 0) (i32.const 1000000))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (type (;2;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (export "test" (func $test))
;;   (func $maybe (param $verbose i32) (param $x i32)
;;     (if (local.get $verbose)
;;       (then
;;         (call $log (local.get $x))
;;         (call $log (i32.const 1000)))))
;;   (func $test (param $x i32)
;;     (call $maybe.specialized (local.get $x))
;;     (call $maybe (local.get $x) (local.get $x))
;;     (call $maybe.specialized.4)
;;     (call $maybe.specialized.4))
;;   (func $maybe.specialized (param i32)
;;     (call $log (local.get 0))
;;     (call $log (i32.const 1000)))
;;   (func $maybe.specialized.4 (@name "maybe.specialized")))
