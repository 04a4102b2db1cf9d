;; A loop that fills memory becomes data, and the constructor goes.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (memory (export "memory") 1)
  (func (export "init") (local $i i32)
    (loop $fill
      (i32.store8 offset=16 (local.get $i) (i32.add (local.get $i) (i32.const 97)))
      (br_if $fill (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4))))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (data (;0;) (i32.const 16) "abcd"))
