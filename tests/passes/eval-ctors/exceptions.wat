;; A caught exception is no obstacle; one that escapes is.
;; arguments: --eval-ctors=caught,escapes --skip-pass=dce --print
(module
  (tag $error (param i32))
  (global $n (export "n") (mut i32) (i32.const 0))
  (func (export "caught")
    (try (do (throw $error (i32.const 9))) (catch $error (global.set $n))))
  (func $escapes (export "escapes") (throw $error (i32.const 1))))
;; expected:
;; trying to eval caught
;;   ...success on caught.
;; trying to eval escapes
;;   ...stopping since could not eval: uncaught exception
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (tag $error (param i32))
;;   (global $n (mut i32) (i32.const 9))
;;   (export "n" (global $n))
;;   (export "escapes" (func $escapes))
;;   (func $escapes
;;     (throw $error (i32.const 1))))
