;; One byte of a segment of zeros stays, to remember the drop.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $zeros
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"
    "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")
  (func (export "copy") (param $to i32)
    (memory.init $zeros (local.get $to) (i32.const 0) (i32.const 90))
    (data.drop $zeros)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "copy" (func 0))
;;   (func (;0;) (param $to i32)
;;     (local i32)
;;     (drop (i32.load8_u offset=89 (local.tee 1 (local.get $to))))
;;     (memory.init $zeros (local.get 1) (i32.const 0) (i32.const 1))
;;     (memory.fill (i32.add (local.get 1) (i32.const 1)) (i32.const 0) (i32.const 89))
;;     (data.drop $zeros))
;;   (data $zeros "\00"))
