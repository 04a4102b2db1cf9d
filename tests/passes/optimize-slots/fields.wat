;; An unread field goes and a constant one is read as its constant, but the effects of the values
;; and the traps on null stay. A field that is never written becomes immutable.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --print
(module
  (type $object (struct (field $unread (mut i32)) (field $constant i32) (field $kept (mut i32))))
  (import "env" "effect" (func $effect (result i32)))
  (func $test (export "test") (param $x i32) (result i32)
    (local $object (ref null $object))
    (if (local.get $x)
      (then (local.set $object (struct.new $object (call $effect) (i32.const 7) (local.get $x)))))
    (struct.set $object $unread (local.get $object) (call $effect))
    (i32.add (struct.get $object $constant (local.get $object))
             (struct.get $object $kept (local.get $object)))))
;; expected:
;; (module
;;   (type $object (struct (field $kept i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (import "env" "effect" (func $effect (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (result i32)
;;     (local (ref null $object))
;;     (if (local.get $x)
;;       (then
;;         (drop (call $effect))
;;         (local.set 1 (struct.new $object (local.get $x)))))
;;     (drop (call $effect))
;;     (drop (ref.as_non_null (local.get 1)))
;;     (drop (ref.as_non_null (local.get 1)))
;;     (i32.add (i32.const 7) (struct.get $object $kept (local.get 1)))))
