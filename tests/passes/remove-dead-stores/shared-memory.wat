;; Another thread may see any store to a shared memory.
;; arguments: --remove-dead-stores --print
(module
  (memory 1 1 shared)
  (func $test (export "test") (param $p i32)
    (i32.store (local.get $p) (i32.const 1))
    (i32.store (local.get $p) (i32.const 2))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1 1 shared)
;;   (export "test" (func $test))
;;   (func $test (param $p i32)
;;     (i32.store (local.get $p) (i32.const 1))
;;     (i32.store (local.get $p) (i32.const 2))))
