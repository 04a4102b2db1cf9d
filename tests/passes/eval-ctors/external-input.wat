;; Parameters are not known.
;; arguments: --eval-ctors=main
(module
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $sizes (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "count...kept")
  (func (export "main") (param $count i32) (result i32)
    (i32.add (local.get $count) (call $sizes (i32.const 0) (i32.const 4)))))
;; expected:
;; trying to eval main
;;   ...stopping since could not eval: it has parameters, and --ignore-external-input is not given
;;   ...stopping
