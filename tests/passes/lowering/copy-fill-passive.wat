;; Without bulk memory there is no form for a passive segment.
;; arguments: --llvm-memory-copy-fill-lowering
(module (memory 1) (data "a"))
;; expected error:
;; <input>: error: llvm-memory-copy-fill-lowering cannot lower a passive segment
