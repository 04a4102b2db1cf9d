;; What the module uses, and what a flag allows.
;; arguments: --enable-tail-call --print-features
(module
  (import "env" "log" (func $log (param i32)))
  (import "math" "" (func))
  (memory 1)
  (table 1 funcref)
  (elem (i32.const 0) $twice)
  (func $twice (@name "twice \"\\\1b") (local i32)
    (call $log (i32.const 1))
    (call $log (i32.extend8_s (local.get 0))))
  (func (export "run") (call $twice) (call 1))
  (data (i32.const 0) "abc"))
;; expected:
;; --enable-sign-ext
;; --enable-tail-call
