;; A packed constant that a read would extend or that a write cuts is not the constant that is read.
;; arguments: --enable-gc --enable-reference-types --closed-world --optimize-slots --print
(module
  (type $bytes (struct (field $small i8) (field $large i8)))
  (global $bytes (ref $bytes) (struct.new $bytes (i32.const 5) (i32.const 0x180)))
  (func $test (export "test") (result i32)
    (i32.add (struct.get_s $bytes $small (global.get $bytes))
             (struct.get_s $bytes $large (global.get $bytes)))))
;; expected:
;; (module
;;   (type $bytes (struct (field $large i8)))
;;   (type (;1;) (func (result i32)))
;;   (global $bytes (ref $bytes) (struct.new $bytes (i32.const 384)))
;;   (export "test" (func $test))
;;   (func $test (result i32)
;;     (i32.add (i32.const 5) (struct.get_s $bytes $large (global.get $bytes)))))
