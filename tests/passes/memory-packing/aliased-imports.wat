;; Two imports may be one memory, where the zeros would erase the text.
;; arguments: --zero-filled-memory --memory-packing --print
(module
  (import "env" "a" (memory $a 1))
  (import "env" "b" (memory $b 1))
  (data (memory $a) (i32.const 0) "text")
  (data (memory $b) (i32.const 0) "\00\00\00\00\00\00\00\00\00\00\00\00"))
;; expected:
;; (module
;;   (import "env" "a" (memory $a 1))
;;   (import "env" "b" (memory $b 1))
;;   (data (;0;) (i32.const 0) "text")
;;   (data (;1;) (memory $b) (i32.const 0) "\00\00\00\00\00\00\00\00\00\00\00\00"))
