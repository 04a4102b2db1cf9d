;; Imports come first, names are escaped, and a function without one gets a number.
;; arguments: --print-function-map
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
;; 0:log
;; 1:fimport$1
;; 2:twice "\\1b
;; 3:1
