;; Equal loads are one, unless an import, which may do anything, runs between them.
;; arguments: --optimize-instructions --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (memory (export "memory") 1)
  (func $shared (export "shared") (param $p i32) (result i32)
    (i32.mul (i32.load offset=200 (local.get $p)) (i32.load offset=200 (local.get $p))))
  (func $call_between (export "call_between") (param $p i32) (result i32)
    (i32.load offset=200 (local.get $p))
    (call $effect (i32.const 0))
    (i32.mul (i32.load offset=200 (local.get $p)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "shared" (func $shared))
;;   (export "call_between" (func $call_between))
;;   (func $shared (param $p i32) (result i32)
;;     (i32.mul (local.tee $p (i32.load offset=200 (local.get $p))) (local.get $p)))
;;   (func $call_between (param $p i32) (result i32)
;;     (i32.load offset=200 (local.get $p))
;;     (call $effect (i32.const 0))
;;     (i32.mul (i32.load offset=200 (local.get $p)))))
