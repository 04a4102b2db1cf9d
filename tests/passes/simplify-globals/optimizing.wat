;; The reads of a global that turns out constant are folded. Those of one that changes stay.
;; arguments: --simplify-globals-optimizing --print
(module
  (global $constant (mut i32) (i32.const 4))
  (global $changing (export "changing") (mut i32) (i32.const 4))
  (func $f (export "f") (result i32) (i32.add (global.get $changing) (i32.eqz (global.get $constant)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (global $constant i32 (i32.const 4))
;;   (global $changing (mut i32) (i32.const 4))
;;   (export "changing" (global $changing))
;;   (export "f" (func $f))
;;   (func $f (result i32)
;;     (global.get $changing)))
