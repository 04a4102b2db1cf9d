;; The outside can compare what it is given, even in a closed world.
;; arguments: --enable-gc --enable-reference-types --closed-world --share-constants --print
(module
  (type $plain (struct (field f64)))
  (global $a (ref $plain) (struct.new $plain (f64.const 1)))
  (global $b (ref $plain) (struct.new $plain (f64.const 1)))
  (func $test (export "test") (param $x i32) (result externref)
    (extern.convert_any (select (result (ref $plain)) (global.get $a) (global.get $b) (local.get $x)))))
;; expected:
;; (module
;;   (type $plain (struct (field f64)))
;;   (type (;1;) (func (param i32) (result externref)))
;;   (global $a (ref $plain) (struct.new $plain (f64.const 1)))
;;   (global $b (ref $plain) (struct.new $plain (f64.const 1)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (result externref)
;;     (extern.convert_any
;;       (select (result (ref $plain)) (global.get $a) (global.get $b) (local.get $x)))))
