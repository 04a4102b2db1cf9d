;; The mark speaks of calls. On anything else it is no leave to drop a trap.
;; arguments: --vacuum --print
(module
  (func $test (export "test") (param $x i32)
    (drop (@binaryen.removable.if.unused) (i32.div_u (i32.const 1) (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (drop (i32.div_u (i32.const 1) (local.get $x)))))
