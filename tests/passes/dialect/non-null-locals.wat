;; A local that outlives the block of its write becomes nullable. One that is written again does not.
;; arguments: --print
(module
  (func $f (export "f") (result i32) (local $outlives (ref i31)) (local $again (ref i31))
    (block
      (local.set $outlives (local.tee $again (ref.i31 (i32.const 1)))))
    (local.set $again (local.get $outlives))
    (block (result i32) (i31.get_u (local.get $again)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (export "f" (func $f))
;;   (func $f (result i32)
;;     (local $outlives i31ref)
;;     (local $again (ref i31))
;;     (block
;;       (local.set $outlives (local.tee $again (ref.i31 (i32.const 1)))))
;;     (local.set $again (ref.as_non_null (local.get $outlives)))
;;     (block (result i32)
;;       (i31.get_u (local.get $again)))))
