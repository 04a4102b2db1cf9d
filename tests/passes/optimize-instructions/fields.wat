;; A packed immutable field reads back truncated and extended. A mutable one may have changed.
;; arguments: --optimize-instructions --print
(module
  (type $packed (struct (field i8)))
  (type $cell (struct (field (mut i32))))
  (import "host" "change" (func $change (param (ref $cell))))
  (func $signed (export "signed") (result i32) (struct.get_s $packed 0 (struct.new $packed (i32.const 0x180))))
  (func $unsigned (export "unsigned") (result i32) (struct.get_u $packed 0 (struct.new $packed (i32.const 0x180))))
  (func $mutable (export "mutable") (result i32) (local $c (ref $cell))
    (call $change (local.tee $c (struct.new $cell (i32.const 1))))
    (struct.get $cell 0 (local.get $c))))
;; expected:
;; (module
;;   (type $packed (struct (field i8)))
;;   (type $cell (struct (field (mut i32))))
;;   (type (;2;) (func (param (ref $cell))))
;;   (type (;3;) (func (result i32)))
;;   (import "host" "change" (func $change (param (ref $cell))))
;;   (export "signed" (func $signed))
;;   (export "unsigned" (func $unsigned))
;;   (export "mutable" (func $mutable))
;;   (func $signed (result i32)
;;     (i32.const -128))
;;   (func $unsigned (result i32)
;;     (i32.const 128))
;;   (func $mutable (result i32)
;;     (local (ref $cell))
;;     (call $change (local.tee 0 (struct.new $cell (i32.const 1))))
;;     (struct.get $cell 0 (local.get 0))))
