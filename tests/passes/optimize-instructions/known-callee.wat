;; A call through a known reference is direct.
;; arguments: --optimize-instructions --print
(module
  (type $action (func (param i32)))
  (import "host" "effect" (func $effect (param i32)))
  (elem declare func $effect)
  (func $known (export "known") (call_ref $action (i32.const 1) (ref.func $effect)))
  (func $unknown (export "unknown") (param $f (ref null $action)) (call_ref $action (i32.const 1) (local.get $f))))
;; expected:
;; (module
;;   (type $action (func (param i32)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (param (ref null $action))))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "known" (func $known))
;;   (export "unknown" (func $unknown))
;;   (elem (;0;) declare func $effect)
;;   (func $known
;;     (call $effect (i32.const 1)))
;;   (func $unknown (param $f (ref null $action))
;;     (call_ref $action (i32.const 1) (local.get $f))))
