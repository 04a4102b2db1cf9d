;; Two types that lose the fields in which they differed still differ.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --print
(module
  (type $a (struct (field i32)))
  (type $b (struct (field i64)))
  (func $test (export "test") (param $x i32) (result i32)
    (ref.test (ref $a)
      (select (result anyref) (struct.new $a (i32.const 1)) (struct.new $b (i64.const 2)) (local.get $x)))))
;; expected:
;; (module
;;   (rec
;;     (type $a (struct))
;;     (type $b (struct)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (result i32)
;;     (ref.test (ref $a) (select (result anyref) (struct.new $a) (struct.new $b) (local.get $x)))))
