;; Functions that no call has the type for leave the ends of the segment, and share a stand-in
;; within it. The others keep their slots, a subtype among them.
;; arguments: --prune-tables --print
(module
  (type $called (sub (func (result i32))))
  (type $below (sub $called (func (result i32))))
  (table 7 funcref)
  (elem (i32.const 1) $a $exact $b $a $subtype $b)
  (func $a (param i64))
  (func $b (param f32))
  (func $exact (type $called) (i32.const 1))
  (func $subtype (type $below) (i32.const 2))
  (func $test (export "test") (param $slot i32) (result i32)
    (call_indirect (type $called) (i32.and (local.get $slot) (i32.const 7)))))
;; expected:
;; (module
;;   (type $called (sub (func (result i32))))
;;   (type $below (sub $called (func (result i32))))
;;   (type (;2;) (func (param i64)))
;;   (type (;3;) (func (param f32)))
;;   (type (;4;) (func (param i32) (result i32)))
;;   (table (;0;) 7 funcref)
;;   (export "test" (func $test))
;;   (elem (;0;) (i32.const 2) func $exact $b $b $subtype)
;;   (func $a (param i64))
;;   (func $b (param f32))
;;   (func $exact (type $called) (result i32)
;;     (i32.const 1))
;;   (func $subtype (type $below) (result i32)
;;     (i32.const 2))
;;   (func $test (param $slot i32) (result i32)
;;     (call_indirect (type $called) (result i32) (i32.and (local.get $slot) (i32.const 7)))))
