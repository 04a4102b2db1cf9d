;; --ignore-implicit-traps lets an unused load go, but `unreachable` stays.
;; arguments: --simplify-control-flow --ignore-implicit-traps --print
(module
  (memory (export "memory") 1)
  (func $test (export "test") (param $x i32)
    (drop (i32.load (i32.const 0)))
    (if (local.get $x) (then (unreachable)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (br_if 0 (i32.eqz (local.get $x)))
;;     (unreachable)))
