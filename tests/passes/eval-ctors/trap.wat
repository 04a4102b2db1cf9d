;; A constructor that traps still does, with each earlier write made once.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (memory (export "memory") 1)
  (func $init (export "init")
    (i32.store8 (i32.const 1) (i32.add (i32.load8_u (i32.const 1)) (i32.const 65)))
    (i32.store (i32.const 65533) (i32.const 1))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: trap: out of bounds memory access
;;   ...stopping
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "init" (func $init.rest))
;;   (func $init.rest
;;     (i32.store (i32.const 65533) (i32.const 1)))
;;   (data (;0;) (i32.const 1) "A"))
