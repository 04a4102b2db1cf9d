;; An immutable field that an initializer fills from a global reads that global. A mutable or packed
;; one does not.
;; arguments: -all --optimize-instructions --print
(module
  (type $box (struct (field i32) (field (mut i32)) (field i8)))
  (import "host" "outside" (global $outside i32))
  (global $box (export "box") (ref $box)
    (struct.new $box (global.get $outside) (global.get $outside) (global.get $outside)))
  (func $fixed (export "fixed") (result i32)
    (struct.get $box 0 (global.get $box)))
  (func $mutable (export "mutable") (result i32)
    (struct.get $box 1 (global.get $box)))
  (func $packed (export "packed") (result i32)
    (struct.get_u $box 2 (global.get $box))))
;; expected:
;; (module
;;   (type $box (struct (field i32) (field (mut i32)) (field i8)))
;;   (type (;1;) (func (result i32)))
;;   (import "host" "outside" (global $outside i32))
;;   (global $box (ref $box)
;;     (struct.new $box (global.get $outside) (global.get $outside) (global.get $outside)))
;;   (export "box" (global $box))
;;   (export "fixed" (func $fixed))
;;   (export "mutable" (func $mutable))
;;   (export "packed" (func $packed))
;;   (func $fixed (result i32)
;;     (global.get $outside))
;;   (func $mutable (result i32)
;;     (struct.get $box 1 (global.get $box)))
;;   (func $packed (result i32)
;;     (struct.get_u $box 2 (global.get $box))))
