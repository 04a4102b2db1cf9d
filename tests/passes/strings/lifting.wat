;; Builtins and constants are lifted. Imports of another module or type stay, as does one in use.
;; arguments: --string-lifting --print
(module
  (type $units (array (mut i16)))
  (import "wasm:js-string" "concat" (func $concat (param externref externref) (result (ref extern))))
  (import "wasm:js-string" "fromCharCodeArray"
    (func $from_units (param (ref null $units) i32 i32) (result (ref extern))))
  (import "wasm:js-string" "length" (func $held (param externref) (result i32)))
  (import "wasm:js-string" "equals" (func $wrong_type (param i32) (result i32)))
  (import "env" "concat" (func $other (param externref externref) (result (ref extern))))
  (import "'" "hello" (global $hello (ref extern)))
  (import "'" "mutable" (global $mutable (mut externref)))
  (import "" "elsewhere" (global $elsewhere externref))
  (global $copy (export "copy") externref (global.get $hello))
  (export "held" (func $held))
  (func $f (export "f") (param $units (ref $units)) (result externref)
    (drop (call $wrong_type (call $held (global.get $mutable))))
    (return_call $concat (call $other (global.get $hello) (global.get $elsewhere))
      (call $from_units (local.get $units) (i32.const 0) (i32.const 1)))))
;; expected:
;; (module
;;   (type $units (array (mut i16)))
;;   (type (;1;) (func (param externref externref) (result (ref extern))))
;;   (type (;2;) (func (param (ref null $units) i32 i32) (result (ref extern))))
;;   (type (;3;) (func (param externref) (result i32)))
;;   (type (;4;) (func (param i32) (result i32)))
;;   (type (;5;) (func (param (ref $units)) (result externref)))
;;   (import "wasm:js-string" "length" (func $held (param externref) (result i32)))
;;   (import "wasm:js-string" "equals" (func $wrong_type (param i32) (result i32)))
;;   (import "env" "concat" (func $other (param externref externref) (result (ref extern))))
;;   (import "'" "mutable" (global $mutable (mut externref)))
;;   (import "" "elsewhere" (global $elsewhere externref))
;;   (global $copy externref (string.const "hello"))
;;   (export "copy" (global $copy))
;;   (export "held" (func $held))
;;   (export "f" (func $f))
;;   (func $f (param $units (ref $units)) (result externref)
;;     (drop (call $wrong_type (string.measure_wtf16 (global.get $mutable))))
;;     (return
;;       (string.concat
;;         (call $other (string.const "hello") (global.get $elsewhere))
;;         (string.new_wtf16_array (local.get $units) (i32.const 0) (i32.const 1))))))
;; fuzz-exec: nothing compared, since string-lifting changes behaviour
