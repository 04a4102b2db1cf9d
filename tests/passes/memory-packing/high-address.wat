;; An address is unsigned, although its constant prints as negative.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 40000)
  (data (i32.const 0x7ffffff8) "low\00\00\00\00\00\00\00\00\00\00\00\00high"))
;; expected:
;; (module
;;   (memory (;0;) 40000)
;;   (export "memory" (memory 0))
;;   (data (;0;) (i32.const 2147483640) "low")
;;   (data (;1;) (i32.const -2147483641) "high"))
