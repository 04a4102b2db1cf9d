;; Zeros past the end of memory must still fail instantiation.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data (i32.const 65530) "\00\00\00\00\00\00\00\00\00\00\00\00"))
;; expected:
;; (module
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (data (;0;) (i32.const 65530) "\00\00\00\00\00\00\00\00\00\00\00\00"))
