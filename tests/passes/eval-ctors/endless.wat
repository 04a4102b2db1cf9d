;; A loop that outlasts the budget is left as it was.
;; arguments: --eval-ctors=init --ctor-steps=1000 --skip-pass=dce --print
(module
  (global $n (export "n") (mut i32) (i32.const 0))
  (func $init (export "init")
    (loop $again
      (global.set $n (i32.add (global.get $n) (i32.const 1)))
      (br $again))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: the step budget ran out
;;   ...stopping
;; (module
;;   (type (;0;) (func))
;;   (global $n (mut i32) (i32.const 0))
;;   (export "n" (global $n))
;;   (export "init" (func $init))
;;   (func $init
;;     (loop $again
;;       (global.set $n (i32.add (global.get $n) (i32.const 1)))
;;       (br $again))))
;; fuzz-exec: 0 calls agree, 1 inconclusive
