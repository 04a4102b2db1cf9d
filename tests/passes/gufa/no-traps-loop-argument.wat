;; What comes round the back edge reaches the call too, so $later escapes and keeps its body.
;; arguments: --gufa --traps-never-happen --print
(module
  (import "env" "take" (func $take (param funcref) (result i32)))
  (elem declare func $later)
  (func $later (result i32)
    (i32.const 7))
  (func (export "run") (local $next funcref)
    (loop $again
      (call $take (local.get $next))
      (local.set $next (ref.func $later))
      (br_if $again))))
;; expected:
;; (module
;;   (type (;0;) (func (param funcref) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func))
;;   (import "env" "take" (func $take (param funcref) (result i32)))
;;   (export "run" (func 2))
;;   (elem (;0;) declare func $later)
;;   (func $later (result i32)
;;     (i32.const 7))
;;   (func (;2;)
;;     (local $next funcref)
;;     (loop $again
;;       (call $take (local.get $next))
;;       (local.set $next (ref.func $later))
;;       (br_if $again))))
