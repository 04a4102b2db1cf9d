;; An imported memory may hold anything: zeros stay, and only segments that touch join.
;; arguments: --memory-packing --print
(module
  (import "env" "memory" (memory 1))
  (data (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00")
  (data (i32.const 13) "b")
  (data (i32.const 15) "c"))
;; expected:
;; (module
;;   (import "env" "memory" (memory (;0;) 1))
;;   (data (;0;) (i32.const 0) "a\00\00\00\00\00\00\00\00\00\00\00\00b")
;;   (data (;1;) (i32.const 15) "c"))
