;; A result that is always null goes, but what is done with it still traps.
;; arguments: --optimize-slots --print
(module
  (type $box (struct (field (mut i32))))
  (func $nothing (result (ref null $box))
    (ref.null none))
  (func (export "store")
    (struct.set $box 0 (call $nothing) (i32.const 1)))
  (func (export "load")
    (drop (struct.get $box 0 (call $nothing))))
  (func (export "check")
    (drop (ref.as_non_null (call $nothing)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (export "store" (func 1))
;;   (export "load" (func 2))
;;   (export "check" (func 3))
;;   (func $nothing)
;;   (func (;1;)
;;     (call $nothing)
;;     (drop (ref.as_non_null (ref.null none))))
;;   (func (;2;)
;;     (call $nothing)
;;     (drop (ref.as_non_null (ref.null none))))
;;   (func (;3;)
;;     (call $nothing)
;;     (drop (ref.as_non_null (ref.null none)))))
