;; Tables and `ref.func` get thunks, and exports do not. A signature with a vector keeps its form on
;; both sides. A tail call comes back if its result needs converting.
;; arguments: --fpcast-emu --pass-arg=max-func-params@2 --print
(module
  (table 2 funcref)
  (elem (i32.const 0) $plain $vector)
  (func $plain (export "plain") (param f32) (result f64)
    (table.set (i32.const 0) (ref.func $plain))
    (return_call_indirect (param f32) (result f64) (local.get 0) (i32.const 0)))
  (func $vector (param v128)
    (call_indirect (param v128) (local.get 0) (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func (param f32) (result f64)))
;;   (type (;1;) (func (param v128)))
;;   (type (;2;) (func (param i64 i64) (result i64)))
;;   (table (;0;) 2 funcref)
;;   (export "plain" (func $plain))
;;   (elem (;0;) (i32.const 0) func $byn$fpcast-emu$plain $vector)
;;   (func $plain (param f32) (result f64)
;;     (table.set (i32.const 0) (ref.func $byn$fpcast-emu$plain))
;;     (return
;;       (f64.reinterpret_i64
;;         (call_indirect (param i64 i64) (result i64)
;;           (i64.extend_i32_u (i32.reinterpret_f32 (local.get 0)))
;;           (i64.const 0)
;;           (i32.const 0)))))
;;   (func $vector (param v128)
;;     (call_indirect (param v128) (local.get 0) (i32.const 1)))
;;   (func $byn$fpcast-emu$plain (param i64 i64) (result i64)
;;     (i64.reinterpret_f64 (call $plain (f32.reinterpret_i32 (i32.wrap_i64 (local.get 0)))))))
;; fuzz-exec: nothing compared, since fpcast-emu changes behaviour
