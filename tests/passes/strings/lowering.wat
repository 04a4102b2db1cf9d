;; Only the builtins that are needed are imported. A text that is no name falls back to a number.
;; arguments: --string-lowering-magic-imports --print
(module
  (import "host" "take" (func (param externref) (result i32)))
  (func (export "test") (param $name stringref) (result i32) (local $joined (ref string))
    (local.set $joined (string.concat (string.const "hello, ") (local.get $name)))
    (string.eq (local.get $joined) (string.const "\ed\a0\80"))))
;; expected:
;; (module
;;   (type (;0;) (func (param externref) (result i32)))
;;   (type (;1;) (func (param externref) (result i32)))
;;   (type (;2;) (func (param externref externref) (result (ref extern))))
;;   (type (;3;) (func (param externref externref) (result i32)))
;;   (import "host" "take" (func (;0;) (param externref) (result i32)))
;;   (import "'" "hello, " (global (;0;) (ref extern)))
;;   (import "string.const" "0" (global (;1;) (ref extern)))
;;   (import "wasm:js-string" "concat" (func $concat (param externref externref) (result (ref extern))))
;;   (import "wasm:js-string" "equals" (func $equals (param externref externref) (result i32)))
;;   (export "test" (func 3))
;;   (func (;3;) (type 1) (param $name externref) (result i32)
;;     (local $joined (ref extern))
;;     (local.set $joined (call $concat (global.get 0) (local.get $name)))
;;     (call $equals (local.get $joined) (global.get 1)))
;;   (@custom "string.consts" "[\"\\ud800\"]"))
;; fuzz-exec: nothing compared, since string-lowering-magic-imports changes behaviour
