;; Dart's constants are in the module with no name, and it lowers them again.
;; arguments: --string-lifting --string-lowering-magic-imports --pass-arg=string-constants-module@ --print
(module
  (import "wasm:js-string" "length" (func $length (param externref) (result i32)))
  (import "" "hello" (global $hello (ref extern)))
  (func $f (export "f") (result i32) (call $length (global.get $hello))))
;; expected:
;; (module
;;   (type (;0;) (func (param externref) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (import "" "hello" (global (;0;) (ref extern)))
;;   (import "wasm:js-string" "length" (func $length (param externref) (result i32)))
;;   (export "f" (func $f))
;;   (func $f (result i32)
;;     (call $length (global.get 0))))
;; fuzz-exec: nothing compared, since string-lifting changes behaviour
