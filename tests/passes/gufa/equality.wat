;; Unrelated references differ, unless both may be null; one global equals itself.
;; arguments: -cw --gufa-optimizing --remove-unused-module-elements -g --print
(module
  (type $a (struct))
  (type $b (struct (field i32)))
  (import "env" "log" (func $log (param i32)))
  (global $one (ref $a) (struct.new $a))
  (global $two (ref $a) (struct.new $a))
  (func $compare (param $a eqref) (param $b eqref) (param $maybe_a eqref) (param $maybe_b eqref)
    (call $log (ref.eq (local.get $a) (local.get $b)))
    (call $log (ref.eq (local.get $a) (global.get $one)))
    (call $log (ref.eq (local.get $a) (global.get $two)))
    (call $log (ref.eq (local.get $maybe_a) (local.get $maybe_b))))
  (func $run (export "run")
    (call $compare (global.get $one) (struct.new_default $b) (struct.new $a) (struct.new_default $b))
    (call $compare (global.get $one) (struct.new_default $b) (ref.null none) (ref.null none))))
;; expected:
;; (module
;;   (type $a (struct))
;;   (type $b (struct (field i32)))
;;   (type (;2;) (func (param i32)))
;;   (type (;3;) (func (param eqref eqref eqref eqref)))
;;   (type (;4;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $one (ref $a) (struct.new $a))
;;   (export "run" (func $run))
;;   (func $compare (param $a eqref) (param $b eqref) (param $maybe_a eqref) (param $maybe_b eqref)
;;     (call $log (i32.const 0))
;;     (call $log (i32.const 1))
;;     (call $log (i32.const 0))
;;     (call $log (ref.eq (local.get $maybe_a) (local.get $maybe_b))))
;;   (func $run
;;     (call $compare
;;       (global.get $one)
;;       (struct.new_default $b)
;;       (struct.new $a)
;;       (struct.new_default $b))
;;     (call $compare (global.get $one) (struct.new_default $b) (ref.null none) (ref.null none))))
