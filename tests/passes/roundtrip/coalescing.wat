;; Values that are never live together share a local; those that are do not.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $apart (export "apart") (result i32) (local $a i32) (local $b i32)
    (i32.mul (local.tee $a (call $input)) (local.get $a))
    (i32.mul (local.tee $b (call $input)) (local.get $b))
    (i32.add))
  (func $together (export "together") (result i32) (local $a i32) (local $b i32)
    (i32.mul (local.tee $a (call $input)) (local.tee $b (call $input)))
    (i32.sub (local.get $a) (local.get $b))
    (i32.add)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "apart" (func $apart))
;;   (export "together" (func $together))
;;   (func $apart (result i32)
;;     (local i32)
;;     (i32.add
;;       (i32.mul (local.tee 0 (call $input)) (local.get 0))
;;       (i32.mul (local.tee 0 (call $input)) (local.get 0))))
;;   (func $together (result i32)
;;     (local i32 i32)
;;     (i32.add
;;       (i32.mul (local.tee 1 (call $input)) (local.tee 0 (call $input)))
;;       (i32.sub (local.get 1) (local.get 0)))))
