;; A segment that is out of bounds must still fail.
;; arguments: --eval-ctors=init
(module
  (memory 1)
  (data (i32.const 65536) "a")
  (func (export "init") (drop (memory.grow (i32.const 1)))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: trap: out of bounds memory access
;;   ...stopping
