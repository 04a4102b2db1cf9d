;; An unused load from a shared memory stays even if traps never happen: it may be `volatile`.
;; arguments: --traps-never-happen --optimize-instructions --print
(module
  (memory $shared 1 1 shared)
  (memory $private 1 1)
  (func (export "f")
    (drop (i32.load $shared (i32.const 0)))
    (drop (v128.load8_splat $shared (i32.const 0)))
    (drop (i32.and (i32.load8_u $shared (i32.const 0)) (i32.const 256)))
    (drop (i32.load $private (i32.const 0)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory $shared 1 1 shared)
;;   (memory $private 1 1)
;;   (export "f" (func 0))
;;   (func (;0;)
;;     (drop (i32.load (i32.const 0)))
;;     (drop (v128.load8_splat (i32.const 0)))
;;     (drop (i32.load8_u (i32.const 0)))))
