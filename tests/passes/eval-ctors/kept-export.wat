;; A kept export returns what the constructor did. Other callers still get the original.
;; arguments: --eval-ctors=next --kept-exports=next --skip-pass=dce --print
(module
  (global $n (mut i64) (i64.const 41))
  (func $next (export "next") (export "again") (result i64 f32)
    (global.set $n (i64.add (global.get $n) (i64.const 1)))
    (global.get $n)
    (f32.const -nan:0x1)))
;; expected:
;; trying to eval next
;;   ...success on next.
;; (module
;;   (type (;0;) (func (result i64 f32)))
;;   (global $n (mut i64) (i64.const 42))
;;   (export "next" (func 1))
;;   (export "again" (func $next))
;;   (func $next (result i64 f32)
;;     (global.set $n (i64.add (global.get $n) (i64.const 1)))
;;     (global.get $n)
;;     (f32.const -nan:0x1))
;;   (func (;1;) (result i64 f32)
;;     (i64.const 42)
;;     (f32.const -nan:0x1)))
