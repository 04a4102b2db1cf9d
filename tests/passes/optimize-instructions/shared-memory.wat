;; On a shared memory even a plain access may be volatile, and the size may change at any time.
;; arguments: --optimize-instructions --print
(module
  (memory 1 2 shared)
  (func $forwarding (export "forwarding") (param $p i32) (result i32)
    (i32.store (local.get $p) (i32.const 1))
    (i32.load (local.get $p)))
  (func $sharing (export "sharing") (param $p i32) (result i32)
    (i32.sub (i32.load (local.get $p)) (i32.load (local.get $p))))
  (func $size (export "size") (result i32) (i32.sub (memory.size) (memory.size))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (memory (;0;) 1 2 shared)
;;   (export "forwarding" (func $forwarding))
;;   (export "sharing" (func $sharing))
;;   (export "size" (func $size))
;;   (func $forwarding (param $p i32) (result i32)
;;     (i32.store (local.get $p) (i32.const 1))
;;     (i32.load (local.get $p)))
;;   (func $sharing (param $p i32) (result i32)
;;     (i32.sub (i32.load (local.get $p)) (i32.load (local.get $p))))
;;   (func $size (result i32)
;;     (i32.sub (memory.size) (memory.size))))
