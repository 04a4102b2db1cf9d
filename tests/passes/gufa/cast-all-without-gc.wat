;; No cast is added to a module that does not use GC.
;; arguments: --gufa-cast-all -g --print
(module
  (import "env" "keep" (func $keep (param funcref)))
  (elem declare func $a $b)
  (func $a)
  (func $b)
  (func $pass (param funcref) (call $keep (local.get 0)))
  (func $run (export "run") (call $pass (ref.func $a)) (call $pass (ref.func $b))))
;; expected:
;; (module
;;   (type (;0;) (func (param funcref)))
;;   (type (;1;) (func))
;;   (import "env" "keep" (func $keep (param funcref)))
;;   (export "run" (func $run))
;;   (elem (;0;) declare func $a $b)
;;   (func $a)
;;   (func $b)
;;   (func $pass (param funcref)
;;     (call $keep (local.get 0)))
;;   (func $run
;;     (call $pass (ref.func $a))
;;     (call $pass (ref.func $b))))
