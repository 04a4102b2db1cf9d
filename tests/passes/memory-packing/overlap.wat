;; Later zeros erase earlier bytes, so neither need be stored.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data (i32.const 0) "abcdefghijklmnop")
  (data (i32.const 2) "\00\00\00\00\00\00\00\00\00\00\00\00"))
;; expected:
;; (module
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (data (;0;) (i32.const 0) "ab")
;;   (data (;1;) (i32.const 14) "op"))
