;; What is computed from an imported global is unknown; the other globals are not.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (import "env" "base" (global $base i32))
  (global $copy (export "copy") (mut i32) (global.get $base))
  (global $n (export "n") (mut i32) (i32.const 0))
  (func $init (export "init")
    (global.set $n (i32.const 1))
    (global.set $n (global.get $copy))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: use of a global that depends on an import
;;   ...stopping
;; (module
;;   (type (;0;) (func))
;;   (import "env" "base" (global $base i32))
;;   (global $copy (mut i32) (global.get $base))
;;   (global $n (mut i32) (i32.const 1))
;;   (export "copy" (global $copy))
;;   (export "n" (global $n))
;;   (export "init" (func $init.rest))
;;   (func $init.rest
;;     (global.set $n (global.get $copy))))
