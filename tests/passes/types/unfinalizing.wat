;; Types that differed only in finality stay distinct, and the public signature stays final.
;; arguments: --type-unfinalizing --print
(module
  (type $open (sub (struct)))
  (type $closed (struct))
  (func (export "test") (result i32) (ref.test (ref $open) (struct.new $closed))))
;; expected:
;; (module
;;   (rec
;;     (type $open (sub (struct)))
;;     (type $closed (sub (struct))))
;;   (type (;2;) (func (result i32)))
;;   (export "test" (func 0))
;;   (func (;0;) (result i32)
;;     (ref.test (ref $open) (struct.new $closed))))
