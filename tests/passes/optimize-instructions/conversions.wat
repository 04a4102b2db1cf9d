;; Wrapping undoes an extension, but extending does not undo a wrap.
;; arguments: --optimize-instructions --print
(module
  (func $undone (export "undone") (param $x i32) (result i32) (i32.wrap_i64 (i64.extend_i32_s (local.get $x))))
  (func $kept (export "kept") (param $x i64) (result i64) (i64.extend_i32_u (i32.wrap_i64 (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i64) (result i64)))
;;   (export "undone" (func $undone))
;;   (export "kept" (func $kept))
;;   (func $undone (param $x i32) (result i32)
;;     (local.get $x))
;;   (func $kept (param $x i64) (result i64)
;;     (i64.extend_i32_u (i32.wrap_i64 (local.get $x)))))
