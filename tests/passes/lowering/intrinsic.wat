;; A known target is called directly, and any other by whichever type it has. The import goes.
;; arguments: --intrinsic-lowering --print
(module
  (rec (type $grouped (func (param i32) (result i32))) (type $mate (struct)))
  (import "binaryen-intrinsics" "call.without.effects" (func $pure (param i32 funcref) (result i32)))
  (elem declare func $target)
  (func $target (type $grouped) (i32.add (local.get 0) (i32.const 1)))
  (func (export "known") (result i32) (call $pure (i32.const 1) (ref.func $target)))
  (func (export "unknown") (param i32) (result i32)
    (call $pure (i32.const 1)
      (select (result funcref) (ref.func $target) (ref.null func) (local.get 0)))))
;; expected:
;; (module
;;   (rec
;;     (type $grouped (func (param i32) (result i32)))
;;     (type $mate (struct)))
;;   (type (;2;) (func (param i32 funcref) (result i32)))
;;   (type (;3;) (func (result i32)))
;;   (type (;4;) (func (param i32) (result i32)))
;;   (export "known" (func 2))
;;   (export "unknown" (func 3))
;;   (elem (;0;) declare func $target)
;;   (func $pure (param i32 funcref) (result i32)
;;     (if (ref.test (ref $grouped) (local.get 1))
;;       (then
;;         (return (call_ref $grouped (local.get 0) (ref.cast (ref $grouped) (local.get 1))))))
;;     (if (ref.test (ref 4) (local.get 1))
;;       (then
;;         (return (call_ref 4 (local.get 0) (ref.cast (ref 4) (local.get 1))))))
;;     (unreachable))
;;   (func $target (type $grouped) (param i32) (result i32)
;;     (i32.add (local.get 0) (i32.const 1)))
;;   (func (;2;) (result i32)
;;     (call $target (i32.const 1)))
;;   (func (;3;) (param i32) (result i32)
;;     (call $pure
;;       (i32.const 1)
;;       (select (result funcref) (ref.func $target) (ref.null func) (local.get 0)))))
