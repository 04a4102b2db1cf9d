;; With the promise that it starts as zeros, an imported memory is packed too.
;; arguments: --zero-filled-memory --memory-packing --print
(module
  (import "env" "memory" (memory 1))
  (data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00")
  (data (i32.const 13) "b")
  (data (i32.const 15) "c"))
;; expected:
;; (module
;;   (import "env" "memory" (memory (;0;) 1))
;;   (data (;0;) (i32.const 0) "a")
;;   (data (;1;) (i32.const 13) "b\00c"))
