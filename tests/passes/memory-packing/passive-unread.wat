;; What no copy reads goes, unless a range is unknown.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $dropped "only ever dropped")
  (data $part "never read, WANTED, never read")
  (data $whole "any of this may be read")
  (func (export "copy") (param $n i32)
    (data.drop $dropped)
    (memory.init $part (local.get $n) (i32.const 12) (i32.const 6))
    (memory.init $whole (i32.const 0) (local.get $n) (i32.const 3))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "copy" (func 0))
;;   (func (;0;) (param $n i32)
;;     (memory.init $part (local.get $n) (i32.const 0) (i32.const 6))
;;     (memory.init $whole (i32.const 0) (local.get $n) (i32.const 3)))
;;   (data $part "WANTED")
;;   (data $whole "any of this may be read"))
