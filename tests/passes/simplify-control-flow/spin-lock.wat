;; A load of shared memory stays in its loop at every level, atomic or not.
;; arguments: -O3 --traps-never-happen --print
(module
  (memory 1 1 shared)
  (func $atomic (export "atomic") (loop $again (br_if $again (i32.atomic.load (i32.const 0)))))
  (func $volatile (export "volatile") (loop $again (br_if $again (i32.load (i32.const 0))))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1 1 shared)
;;   (export "atomic" (func $atomic))
;;   (export "volatile" (func $volatile))
;;   (func $atomic
;;     (loop $loop0
;;       (br_if $loop0 (i32.atomic.load (i32.const 0)))))
;;   (func $volatile
;;     (loop $loop0
;;       (br_if $loop0 (i32.load (i32.const 0))))))
