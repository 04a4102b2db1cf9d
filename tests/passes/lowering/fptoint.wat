;; Only the helpers that are called are added.
;; arguments: --llvm-nontrapping-fptoint-lowering --print
(module
  (func (export "f") (param f32) (result i32) (i32.trunc_sat_f32_s (local.get 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param f32) (result i32)))
;;   (export "f" (func 0))
;;   (func (;0;) (param f32) (result i32)
;;     (call $__i32.trunc_sat_f32_s (local.get 0)))
;;   (func $__i32.trunc_sat_f32_s (param f32) (result i32)
;;     (if (f32.lt (local.get 0) (f32.const 2147483648))
;;       (then
;;         (if (f32.ge (local.get 0) (f32.const -2147483648))
;;           (then
;;             (return (i32.trunc_f32_s (local.get 0)))))
;;         (return (i32.const -2147483648))))
;;     (select (i32.const 2147483647) (i32.const 0) (f32.ge (local.get 0) (local.get 0)))))
