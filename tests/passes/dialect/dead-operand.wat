;; An instruction that waits for an operand in vain has no type. The one after it still has.
;; arguments: --print
(module
  (func $add (result f32) (i32.add (i32.const 1) (return (f32.const 0))))
  (func $select (result externref) (select (unreachable) (ref.null extern) (i32.const 0)))
  (func $later (result i32) (unreachable) (i32.eqz (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func (result f32)))
;;   (type (;1;) (func (result externref)))
;;   (type (;2;) (func (result i32)))
;;   (func $add (result f32)
;;     (i32.const 1)
;;     (return (f32.const 0))
;;     (i32.add)
;;     (unreachable))
;;   (func $select (result externref)
;;     (unreachable)
;;     (ref.null extern)
;;     (i32.const 0)
;;     (unreachable))
;;   (func $later (result i32)
;;     (unreachable)
;;     (i32.eqz (i32.const 1))))
