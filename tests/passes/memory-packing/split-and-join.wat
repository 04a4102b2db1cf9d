;; A gap goes if it is longer than a header, and neighbours join if theirs is not.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data (i32.const 16) "\00\00north\00\00east\00\00\00\00\00\00\00\00\00\00\00\00south\00\00")
  (data (i32.const 49) "west"))
;; expected:
;; (module
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (data (;0;) (i32.const 18) "north\00\00east")
;;   (data (;1;) (i32.const 41) "south\00\00\00west"))
