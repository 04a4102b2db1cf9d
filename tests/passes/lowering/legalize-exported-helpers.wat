;; Every use of an import goes through its stub. The helpers lose their exports, and a dynCall has
;; no original.
;; arguments: --legalize-js-interface --pass-arg=legalize-js-interface-exported-helpers --pass-arg=legalize-js-interface-export-originals --print
(module
  (import "env" "now" (func $now (result i64)))
  (table funcref (elem $now))
  (func $set (export "__set_temp_ret") (param i32))
  (func $get (export "__get_temp_ret") (result i32) (i32.const 0))
  (func $legal (export "legal") (param f64))
  (func $wide (export "wide") (export "dynCall_jj") (param i64) (result i64) (call $now)))
;; expected:
;; (module
;;   (type (;0;) (func (result i64)))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func (param f64)))
;;   (type (;4;) (func (param i64) (result i64)))
;;   (type (;5;) (func (param i32 i32) (result i32)))
;;   (import "env" "now" (func $legalimport$now (result i32)))
;;   (table (;0;) 1 1 funcref)
;;   (export "legal" (func $legal))
;;   (export "wide" (func $legalstub$wide))
;;   (export "dynCall_jj" (func $legalstub$wide))
;;   (export "orig$wide" (func $wide))
;;   (elem (;0;) (i32.const 0) func $legalfunc$now)
;;   (func $legalfunc$now (result i64)
;;     (i64.or
;;       (i64.extend_i32_u (call $legalimport$now))
;;       (i64.shl (i64.extend_i32_u (call $get)) (i64.const 32))))
;;   (func $set (param i32))
;;   (func $get (result i32)
;;     (i32.const 0))
;;   (func $legal (param f64))
;;   (func $wide (param i64) (result i64)
;;     (call $legalfunc$now))
;;   (func $legalstub$wide (param i32 i32) (result i32)
;;     (local i64)
;;     (i32.wrap_i64
;;       (local.tee 2
;;         (call $wide
;;           (i64.or
;;             (i64.extend_i32_u (local.get 0))
;;             (i64.shl (i64.extend_i32_u (local.get 1)) (i64.const 32))))))
;;     (call $set (i32.wrap_i64 (i64.shr_u (local.get 2) (i64.const 32))))))
;; fuzz-exec: nothing compared, since legalize-js-interface changes behaviour
