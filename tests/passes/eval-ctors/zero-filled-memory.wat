;; With the promise of zeros its contents are known, but never its size.
;; arguments: --eval-ctors=init --zero-filled-memory --skip-pass=dce --print
(module
  (import "env" "memory" (memory 1))
  (func $init (export "init")
    (i32.store8 (i32.const 3) (i32.add (i32.load8_u (i32.const 0)) (i32.const 65)))
    (i32.store8 (i32.const 4) (memory.size))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: use of the size of an imported memory
;;   ...stopping
;; (module
;;   (type (;0;) (func))
;;   (import "env" "memory" (memory (;0;) 1))
;;   (export "init" (func $init.rest))
;;   (func $init.rest
;;     (i32.store8 (i32.const 4) (memory.size)))
;;   (data (;0;) (i32.const 3) "A"))
