;; Without the request, WASI is an import like any other.
;; arguments: --eval-ctors=init
(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func (export "init") (drop (call $sizes (i32.const 0) (i32.const 4)))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: call import: wasi_snapshot_preview1.args_sizes_get
;;   ...stopping
