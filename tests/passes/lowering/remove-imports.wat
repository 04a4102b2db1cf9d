;; Operands are still computed. An import that a segment holds stays, as do other kinds.
;; arguments: --remove-imports --print
(module
  (import "env" "pair" (func $pair (param i32 i32) (result f64 externref)))
  (import "env" "object" (func $object (result (ref extern))))
  (import "env" "held" (func $held (result i32)))
  (import "env" "memory" (memory 1))
  (table funcref (elem $held))
  (func $f (result f64 externref) (return_call $pair (call $g) (call $held)))
  (func $g (result i32) (ref.is_null (call $object))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result f64 externref)))
;;   (type (;1;) (func (result (ref extern))))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func (result f64 externref)))
;;   (import "env" "held" (func $held (result i32)))
;;   (import "env" "memory" (memory (;0;) 1))
;;   (table (;0;) 1 1 funcref)
;;   (elem (;0;) (i32.const 0) func $held)
;;   (func $f (result f64 externref)
;;     (call $g)
;;     (drop (i32.const 0))
;;     (drop)
;;     (return (f64.const 0) (ref.null extern)))
;;   (func $g (result i32)
;;     (unreachable)
;;     (ref.is_null)))
;; fuzz-exec: nothing compared, since remove-imports changes behaviour
