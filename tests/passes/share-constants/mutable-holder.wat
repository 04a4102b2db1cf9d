;; A mutable global may start as a shared constant, but cannot give way to it.
;; arguments: --enable-gc --enable-reference-types --closed-world --share-constants --print
(module
  (type $plain (struct (field f64)))
  (global $fixed (ref $plain) (struct.new $plain (f64.const 1)))
  (global $changing (mut (ref $plain)) (struct.new $plain (f64.const 1)))
  (func $test (export "test") (param $x f64) (result f64)
    (f64.sub (struct.get $plain 0 (global.get $changing)) (struct.get $plain 0 (global.get $fixed)))
    (global.set $changing (struct.new $plain (local.get $x)))))
;; expected:
;; (module
;;   (type $plain (struct (field f64)))
;;   (type (;1;) (func (param f64) (result f64)))
;;   (global $fixed (ref $plain) (struct.new $plain (f64.const 1)))
;;   (global $changing (mut (ref $plain)) (global.get $fixed))
;;   (export "test" (func $test))
;;   (func $test (param $x f64) (result f64)
;;     (f64.sub (struct.get $plain 0 (global.get $changing)) (struct.get $plain 0 (global.get $fixed)))
;;     (global.set $changing (struct.new $plain (local.get $x)))))
