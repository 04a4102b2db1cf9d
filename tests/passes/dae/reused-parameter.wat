;; A parameter that every path writes before reading becomes a local. One path without a write
;; keeps it: past an `if`, or into a handler.
;; arguments: --dae --print
(module
  (tag $tag)
  (func $callee (param $both i32) (param $one i32) (param $caught i32) (param $c i32) (result i32)
    (if (local.get $c)
      (then (local.set $both (i32.const 1)) (local.set $one (i32.const 2)))
      (else (local.set $both (i32.const 3))))
    (block $handler
      (try_table (catch_all $handler)
        (if (local.get $c) (then (throw $tag)))
        (local.set $caught (i32.const 4))))
    (i32.add (local.get $both) (i32.add (local.get $one) (local.get $caught))))
  (func $test (export "test") (param $x i32) (param $y i32) (param $z i32) (result i32)
    (call $callee (local.get $x) (local.get $x) (local.get $y) (local.get $z))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32 i32 i32 i32) (result i32)))
;;   (type (;2;) (func (param i32 i32 i32) (result i32)))
;;   (tag $tag)
;;   (export "test" (func $test))
;;   (func $callee (param $one i32) (param $caught i32) (param $c i32) (result i32)
;;     (local $both i32)
;;     (if (local.get $c)
;;       (then
;;         (local.set $both (i32.const 1))
;;         (local.set $one (i32.const 2)))
;;       (else
;;         (local.set $both (i32.const 3))))
;;     (block $handler
;;       (try_table (catch_all $handler)
;;         (if (local.get $c)
;;           (then
;;             (throw $tag)))
;;         (local.set $caught (i32.const 4))))
;;     (i32.add (local.get $both) (i32.add (local.get $one) (local.get $caught))))
;;   (func $test (param $x i32) (param $y i32) (param $z i32) (result i32)
;;     (call $callee (local.get $x) (local.get $y) (local.get $z))))
