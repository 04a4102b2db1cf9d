;; No host offers a 32-bit twin of any other import.
;; arguments: --memory64-lowering
(module
  (import "env" "base" (global $base i64))
  (memory i64 1)
  (data (global.get $base) "a"))
;; expected error:
;; <input>: error: memory64-lowering: a segment's offset reads an import other than env.__memory_base and env.__table_base
