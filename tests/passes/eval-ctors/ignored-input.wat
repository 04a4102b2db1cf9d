;; On request, parameters are zero and the environment is empty.
;; arguments: --eval-ctors=main --kept-exports=main --ignore-external-input --skip-pass=dce --print
(module
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "count...kept")
  (func (export "main") (param $count i32) (result i32)
    (i32.add (local.get $count) (call $sizes (i32.const 0) (i32.const 4)))))
;; expected:
;; trying to eval main
;;   ...success on main.
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "main" (func 0))
;;   (func (;0;) (param i32) (result i32)
;;     (i32.const 0))
;;   (data (;0;) (i32.const 8) "kept"))
