;; The load checks the whole destination, and the first init checks for the drop.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $text "head"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "tail")
  (func (export "copy") (param $to i32)
    (memory.init $text (local.get $to) (i32.const 0) (i32.const 98))
    (data.drop $text)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "copy" (func 0))
;;   (func (;0;) (param $to i32)
;;     (local i32)
;;     (drop (i32.load8_u offset=97 (local.tee 1 (local.get $to))))
;;     (memory.init $text (local.get 1) (i32.const 0) (i32.const 4))
;;     (memory.fill (i32.add (local.get 1) (i32.const 4)) (i32.const 0) (i32.const 90))
;;     (memory.init 1 (i32.add (local.get 1) (i32.const 94)) (i32.const 0) (i32.const 4))
;;     (data.drop $text))
;;   (data $text "head")
;;   (data (;1;) "tail"))
