;; A gap that is shorter than the code to fill it stays.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $text "head\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00tail")
  (func (export "copy") (param $to i32)
    (memory.init $text (local.get $to) (i32.const 0) (i32.const 28))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "copy" (func 0))
;;   (func (;0;) (param $to i32)
;;     (memory.init $text (local.get $to) (i32.const 0) (i32.const 28)))
;;   (data $text
;;     "head\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00tail"))
