;; A parameter's local is reused after its last read, and not before.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $dead (export "dead") (param $x i32) (result i32) (local $r i32)
    (i32.mul (local.tee $r (i32.add (local.get $x) (call $input))) (local.get $r)))
  (func $live (export "live") (param $x i32) (result i32) (local $r i32)
    (i32.add (i32.mul (local.tee $r (call $input)) (local.get $r)) (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "dead" (func $dead))
;;   (export "live" (func $live))
;;   (func $dead (param $x i32) (result i32)
;;     (i32.mul (local.tee $x (i32.add (local.get $x) (call $input))) (local.get $x)))
;;   (func $live (param $x i32) (result i32)
;;     (local i32)
;;     (i32.add (i32.mul (local.tee 1 (call $input)) (local.get 1)) (local.get $x))))
