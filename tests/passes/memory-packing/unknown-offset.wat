;; Zeros after a segment at an unknown place may cover it. Other memories are not affected.
;; arguments: --memory-packing --print
(module
  (import "env" "base" (global $base i32))
  (memory $a (export "a") 1)
  (memory $b (export "b") 1)
  (data (memory $a) (i32.const 0) "before\00\00\00\00\00\00\00\00\00\00\00\00")
  (data (memory $a) (global.get $base) "anywhere")
  (data (memory $a) (i32.const 20) "after\00\00\00\00\00\00\00\00\00\00\00\00")
  (data (memory $b) (i32.const 0) "other\00\00\00\00\00\00\00\00\00\00\00\00"))
;; expected:
;; (module
;;   (import "env" "base" (global $base i32))
;;   (memory $a 1)
;;   (memory $b 1)
;;   (export "a" (memory $a))
;;   (export "b" (memory $b))
;;   (data (;0;) (i32.const 0) "before")
;;   (data (;1;) (memory $b) (i32.const 0) "other")
;;   (data (;2;) (global.get $base) "anywhere")
;;   (data (;3;) (i32.const 20) "after\00\00\00\00\00\00\00\00\00\00\00\00"))
