;; A method in a field that nothing reads is dead, with the global and the parameter that only it uses.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --remove-unused-module-elements --print
(module
  (type $method (func (param i32 i32) (result i32)))
  (type $table (struct (field $used (ref $method)) (field $unused (ref $method))))
  (global $first (ref $table) (struct.new $table (ref.func $double) (ref.func $dead)))
  (global $second (ref $table) (struct.new $table (ref.func $negate) (ref.func $dead)))
  (global $only_for_dead (mut i32) (i32.const 0))
  (func $double (type $method) (i32.add (local.get 1) (local.get 1)))
  (func $negate (type $method) (i32.sub (i32.const 0) (local.get 1)))
  (func $dead (type $method) (i32.add (local.get 0) (global.get $only_for_dead)))
  (func $test (export "test") (param $x i32) (result i32)
    (global.set $only_for_dead (local.get $x))
    (call_ref $method (local.get $x) (local.get $x)
      (struct.get $table $used
        (select (result (ref $table)) (global.get $first) (global.get $second) (local.get $x))))))
;; expected:
;; (module
;;   (rec
;;     (type $method (func (param i32) (result i32)))
;;     (type (;1;) (struct)))
;;   (type $table (struct (field $used (ref $method))))
;;   (type (;3;) (func (param i32) (result i32)))
;;   (global $first (ref $table) (struct.new $table (ref.func $double)))
;;   (global $second (ref $table) (struct.new $table (ref.func $negate)))
;;   (export "test" (func $test))
;;   (func $double (type $method) (param i32) (result i32)
;;     (i32.add (local.get 0) (local.get 0)))
;;   (func $negate (type $method) (param i32) (result i32)
;;     (i32.sub (i32.const 0) (local.get 0)))
;;   (func $test (param $x i32) (result i32)
;;     (call_ref $method
;;       (local.get $x)
;;       (struct.get $table $used
;;         (select (result (ref $table)) (global.get $first) (global.get $second) (local.get $x))))))
