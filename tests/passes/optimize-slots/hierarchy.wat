;; A field that only a subtype reads leaves the supertype, and so moves behind those that stay.
;; One that is written through the supertype stays there, and stays mutable in both.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --print
(module
  (type $base (sub (struct (field $low i32) (field $stored (mut i32)))))
  (type $derived (sub $base (struct (field $low i32) (field $stored (mut i32)))))
  (func $store (param $object (ref $base)) (param $x i32)
    (struct.set $base $stored (local.get $object) (local.get $x)))
  (func $test (export "test") (param $x i32) (result i32)
    (local $object (ref $derived))
    (call $store (struct.new $base (i32.const 1) (i32.const 2)) (i32.const 3))
    (call $store (local.tee $object (struct.new $derived (local.get $x) (i32.const 4))) (i32.const 5))
    (i32.sub (struct.get $derived $low (local.get $object))
             (struct.get $derived $stored (local.get $object)))))
;; expected:
;; (module
;;   (type $base (sub (struct (field $stored (mut i32)))))
;;   (type $derived (sub $base (struct (field $stored (mut i32)) (field $low i32))))
;;   (type (;2;) (func (param (ref $base) i32)))
;;   (type (;3;) (func (param i32) (result i32)))
;;   (export "test" (func $test))
;;   (func $store (param $object (ref $base)) (param $x i32)
;;     (struct.set $base $stored (local.get $object) (local.get $x)))
;;   (func $test (param $x i32) (result i32)
;;     (local (ref $derived))
;;     (call $store (struct.new $base (i32.const 2)) (i32.const 3))
;;     (call $store (local.tee 1 (struct.new $derived (i32.const 4) (local.get $x))) (i32.const 5))
;;     (i32.sub (struct.get $derived $low (local.get 1)) (struct.get $derived $stored (local.get 1)))))
