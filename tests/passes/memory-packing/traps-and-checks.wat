;; An init that must trap is a trap, and one of no bytes is its bounds check.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $active (i32.const 0) "applied")
  (data $short "four")
  (func (export "empty") (param $to i32)
    (memory.init $active (local.get $to) (i32.const 0) (i32.const 0))
    (data.drop $active))
  (func (export "past_end")
    (memory.init $short (i32.const 0) (i32.const 2) (i32.const 3))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "empty" (func 0))
;;   (export "past_end" (func 1))
;;   (func (;0;) (param $to i32)
;;     (memory.fill (local.get $to) (i32.const 0) (i32.const 0)))
;;   (func (;1;)
;;     (unreachable))
;;   (data $active (i32.const 0) "applied"))
