;; Another thread must not see zeros where a piece goes, so each gap has its own fill.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1 1 shared)
  (data $text "one"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "two"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "six")
  (func (export "copy")
    (memory.init $text (i32.const 1000) (i32.const 0) (i32.const 189))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1 1 shared)
;;   (export "memory" (memory 0))
;;   (export "copy" (func 0))
;;   (func (;0;)
;;     (memory.init $text (i32.const 1000) (i32.const 0) (i32.const 3))
;;     (memory.fill (i32.const 1003) (i32.const 0) (i32.const 90))
;;     (memory.init 1 (i32.const 1093) (i32.const 0) (i32.const 3))
;;     (memory.fill (i32.const 1096) (i32.const 0) (i32.const 90))
;;     (memory.init 2 (i32.const 1186) (i32.const 0) (i32.const 3)))
;;   (data $text "one")
;;   (data (;1;) "two")
;;   (data (;2;) "six"))
