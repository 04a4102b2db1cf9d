;; Parameters, results and constants are cleaned. Locals, integers and other constants need not be.
;; arguments: --denan --print
(module
  (import "env" "pair" (func $pair (result i32 f64)))
  (global $nan f64 (f64.const nan))
  (func $f (param $x f32) (param $n i32) (result f32 f32 i32 i32 f64)
    (f32.div (local.get $x) (f32.const inf))
    (f32.const -nan:0x1)
    (i32.add (local.get $n) (i32.const -1))
    (call $pair)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 f64)))
;;   (type (;1;) (func (param f32 i32) (result f32 f32 i32 i32 f64)))
;;   (type (;2;) (func (param f32) (result f32)))
;;   (type (;3;) (func (param i32 f64) (result i32 f64)))
;;   (import "env" "pair" (func $pair (result i32 f64)))
;;   (global $nan f64 (f64.const 0))
;;   (func $f (param $x f32) (param $n i32) (result f32 f32 i32 i32 f64)
;;     (local.set $x (call $deNan32 (local.get $x)))
;;     (call $deNan32 (f32.div (local.get $x) (f32.const inf)))
;;     (f32.const 0)
;;     (i32.add (local.get $n) (i32.const -1))
;;     (call 3 (call $pair)))
;;   (func $deNan32 (param f32) (result f32)
;;     (select (local.get 0) (f32.const 0) (f32.eq (local.get 0) (local.get 0))))
;;   (func (;3;) (param i32 f64) (result i32 f64)
;;     (local.get 0)
;;     (select (local.get 1) (f64.const 0) (f64.eq (local.get 1) (local.get 1)))))
;; fuzz-exec: nothing compared, since denan changes behaviour
