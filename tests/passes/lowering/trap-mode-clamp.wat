;; Only what can trap gets a helper.
;; arguments: --trap-mode-clamp --print
(module
  (func $f (param i32 f64) (result i32 i32 i32 f64)
    (i32.div_s (local.get 0) (i32.mul (local.get 0) (local.get 0)))
    (i32.trunc_f64_s (local.get 1))
    (i32.trunc_sat_f64_s (local.get 1))
    (f64.div (local.get 1) (local.get 1))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 f64) (result i32 i32 i32 f64)))
;;   (type (;1;) (func (param f64) (result i32)))
;;   (type (;2;) (func (param i32 i32) (result i32)))
;;   (func $f (param i32 f64) (result i32 i32 i32 f64)
;;     (call $__clamp_i32.div_s (local.get 0) (i32.mul (local.get 0) (local.get 0)))
;;     (call $__clamp_i32.trunc_f64_s (local.get 1))
;;     (i32.trunc_sat_f64_s (local.get 1))
;;     (f64.div (local.get 1) (local.get 1)))
;;   (func $__clamp_i32.trunc_f64_s (param f64) (result i32)
;;     (if (result i32)
;;       (i32.and
;;         (f64.ge (local.get 0) (f64.const -2147483648))
;;         (f64.lt (local.get 0) (f64.const 2147483648)))
;;       (then
;;         (i32.trunc_f64_s (local.get 0)))
;;       (else
;;         (i32.const -2147483648))))
;;   (func $__clamp_i32.div_s (param i32 i32) (result i32)
;;     (if (result i32)
;;       (i32.or
;;         (i32.eqz (local.get 1))
;;         (i32.and
;;           (i32.eq (local.get 0) (i32.const -2147483648))
;;           (i32.eq (local.get 1) (i32.const -1))))
;;       (then
;;         (i32.const 0))
;;       (else
;;         (i32.div_s (local.get 0) (local.get 1))))))
;; fuzz-exec: nothing compared, since trap-mode-clamp changes behaviour
