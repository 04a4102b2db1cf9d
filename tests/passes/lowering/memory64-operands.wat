;; An address wraps where it is computed, unless control flow lies in between. A 32-bit memory and
;; the i64 of a call stay as they are, and an offset of 2^32 can only trap.
;; arguments: --memory64-lowering --print
(module
  (memory $wide i64 1 100000)
  (memory $narrow 1)
  (table i64 1 funcref)
  (func (export "f") (param $p i64) (result i64)
    (i64.store (local.get $p) (i64.add (local.get $p) (memory.size)))
    (i32.store (local.get $p) (block (result i32) (i32.load $narrow (i32.const 0))))
    (memory.copy $wide $narrow (local.get $p) (i32.const 0) (i32.const 1))
    (call_indirect (param i64) (result i64) (local.get $p) (local.get $p)))
  (func (export "far") (result i32) (i32.load offset=0x100000000 (i64.const 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64) (result i64)))
;;   (type (;1;) (func (result i32)))
;;   (table (;0;) 1 funcref)
;;   (memory $wide 1 65536)
;;   (memory $narrow 1)
;;   (export "f" (func 0))
;;   (export "far" (func 1))
;;   (func (;0;) (param $p i64) (result i64)
;;     (local i64 i32)
;;     (local.get $p)
;;     (local.set 1 (i64.add (local.get $p) (i64.extend_i32_u (memory.size))))
;;     (i64.store (i32.wrap_i64) (local.get 1))
;;     (local.get $p)
;;     (local.set 2
;;       (block (result i32)
;;         (i32.load $narrow (i32.const 0))))
;;     (i32.store (i32.wrap_i64) (local.get 2))
;;     (memory.copy $wide $narrow (i32.wrap_i64 (local.get $p)) (i32.const 0) (i32.const 1))
;;     (call_indirect (param i64) (result i64) (local.get $p) (i32.wrap_i64 (local.get $p))))
;;   (func (;1;) (result i32)
;;     (i64.const 0)
;;     (unreachable)))
;; fuzz-exec: nothing compared, since memory64-lowering changes behaviour
