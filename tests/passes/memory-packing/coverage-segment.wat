;; Coverage tools read this segment from the file, so it stays whole.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $before (i32.const 0) "x\00\00\00\00\00\00\00\00\00\00\00\00")
  (data $__llvm_prf_cnts (i32.const 13) "\00\00\00\00\00\00\00\00\00\00\00\00"))
;; expected:
;; (module
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (data $before (i32.const 0) "x")
;;   (data $__llvm_prf_cnts (i32.const 13) "\00\00\00\00\00\00\00\00\00\00\00\00"))
