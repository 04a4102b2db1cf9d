;; Growth changes a size, and a fill changes what a load gives.
;; arguments: --optimize-instructions --print
(module
  (memory 1 2)
  (func $grow (export "grow") (result i32)
    (memory.size)
    (drop (memory.grow (i32.const 1)))
    (i32.sub (memory.size)))
  (func $fill (export "fill") (result i32)
    (i32.store (i32.const 0) (i32.const 1))
    (memory.fill (i32.const 0) (i32.const 2) (i32.const 4))
    (i32.load (i32.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (memory (;0;) 1 2)
;;   (export "grow" (func $grow))
;;   (export "fill" (func $fill))
;;   (func $grow (result i32)
;;     (memory.size)
;;     (drop (memory.grow (i32.const 1)))
;;     (i32.sub (memory.size)))
;;   (func $fill (result i32)
;;     (i32.store (i32.const 0) (i32.const 1))
;;     (memory.fill (i32.const 0) (i32.const 2) (i32.const 4))
;;     (i32.load (i32.const 0))))
