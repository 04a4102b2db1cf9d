;; A loop that may never end stays, though it is empty. One that never repeats goes.
;; arguments: --simplify-control-flow --traps-never-happen --print
(module
  (func $endless (param $x i32) (loop $again (br_if $again (local.get $x))))
  (func $once (loop $again (nop))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (func $endless (param $x i32)
;;     (loop $loop0
;;       (br_if $loop0 (local.get $x))))
;;   (func $once))
