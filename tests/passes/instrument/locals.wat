;; JavaScript can take no vector, so that local has no hooks.
;; arguments: --instrument-locals --print
(module
  (func (export "f") (param $number i64) (param $host externref) (local $vector v128)
    (local.set $number (local.get $number))
    (drop (local.get $host))
    (local.set $vector (local.get $vector))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64 externref)))
;;   (type (;1;) (func (param i32 i32 i64) (result i64)))
;;   (type (;2;) (func (param i32 i32 externref) (result externref)))
;;   (import "env" "get_i64" (func $get_i64 (param i32 i32 i64) (result i64)))
;;   (import "env" "get_externref" (func $get_externref (param i32 i32 externref) (result externref)))
;;   (import "env" "set_i64" (func $set_i64 (param i32 i32 i64) (result i64)))
;;   (export "f" (func 3))
;;   (func (;3;) (param $number i64) (param $host externref)
;;     (local $vector v128)
;;     (local i64)
;;     (local.set 3 (call $get_i64 (i32.const 0) (i32.const 0) (local.get $number)))
;;     (local.set $number (call $set_i64 (i32.const 1) (i32.const 0) (local.get 3)))
;;     (drop (call $get_externref (i32.const 2) (i32.const 1) (local.get $host)))
;;     (local.set $vector (local.get $vector))))
;; fuzz-exec: nothing compared, since instrument-locals changes behaviour
