;; An end is not counted.
;; arguments: --metrics --func-metrics --nm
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
;; Metrics
;; total
;;  [types]        : 2
;;  [funcs]        : 2
;;  [tables]       : 1
;;  [memories]     : 1
;;  [globals]      : 0
;;  [tags]         : 0
;;  [imports]      : 2
;;  [exports]      : 1
;;  [memory-data]  : 3
;;  [table-data]   : 1
;;  [total]        : 7
;;  [vars]         : 1
;;  call           : 4
;;  local.get      : 1
;;  i32.const      : 1
;;  i32.extend8_s  : 1
;; Metrics
;; global
;;  [types]        : 2
;;  [funcs]        : 2
;;  [tables]       : 1
;;  [memories]     : 1
;;  [globals]      : 0
;;  [tags]         : 0
;;  [imports]      : 2
;;  [exports]      : 1
;;  [memory-data]  : 3
;;  [table-data]   : 1
;; func: twice "\\1b
;;  [binary-bytes] : 13
;;  [total]        : 5
;;  [vars]         : 1
;;  call           : 2
;;  local.get      : 1
;;  i32.const      : 1
;;  i32.extend8_s  : 1
;; func: 1
;;  [binary-bytes] : 6
;;  [total]        : 2
;;  [vars]         : 0
;;  call           : 2
;;     twice "\\1b : 5
;;     1 : 2
