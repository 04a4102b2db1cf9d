;; Atomic loads never merge, and one that is unused, or a read-modify-write that changes nothing,
;; still synchronizes.
;; arguments: --optimize-instructions --traps-never-happen --print
(module
  (memory 1 1 shared)
  (func $merging (export "merging") (result i32)
    (i32.sub (i32.atomic.load (i32.const 0)) (i32.atomic.load (i32.const 0))))
  (func $unused (export "unused")
    (drop (i32.atomic.load (i32.const 0)))
    (drop (i32.atomic.rmw.add (i32.const 0) (i32.const 0)))
    (atomic.fence)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func))
;;   (memory (;0;) 1 1 shared)
;;   (export "merging" (func $merging))
;;   (export "unused" (func $unused))
;;   (func $merging (result i32)
;;     (i32.sub (i32.atomic.load (i32.const 0)) (i32.atomic.load (i32.const 0))))
;;   (func $unused
;;     (drop (i32.atomic.load (i32.const 0)))
;;     (drop (i32.atomic.rmw.add (i32.const 0) (i32.const 0)))
;;     (atomic.fence)))
