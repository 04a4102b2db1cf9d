;; Offsets read 32-bit twins of their globals. One past 2^32 must not wrap into bounds.
;; arguments: --table64-lowering --print
(module
  (import "env" "__memory_base" (global $memory_base i64))
  (import "env" "__table_base" (global $table_base i64))
  (global $later i64 (i64.add (global.get $memory_base) (i64.const 8)))
  (memory i64 1)
  (table i64 1 funcref)
  (elem (global.get $table_base) func)
  (data (global.get $later) "a")
  (data (i64.const 0x100000000) "b"))
;; expected:
;; (module
;;   (import "env" "__memory_base" (global $memory_base i64))
;;   (import "env" "__table_base" (global $table_base i64))
;;   (import "env" "__memory_base32" (global $__memory_base32 i32))
;;   (import "env" "__table_base32" (global $__table_base32 i32))
;;   (table (;0;) 1 funcref)
;;   (memory (;0;) 1)
;;   (global $later i64 (i64.add (global.get $memory_base) (i64.const 8)))
;;   (global (;5;) i32 (i32.add (global.get $__memory_base32) (i32.const 8)))
;;   (elem (;0;) (global.get $__table_base32) func)
;;   (data (;0;) (global.get 5) "a")
;;   (data (;1;) (i32.const -1) "b"))
;; fuzz-exec: nothing compared, since memory64-lowering changes behaviour
