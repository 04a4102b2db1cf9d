;; An `i32.add` wraps and an offset does not, so the sum joins the offset only if it cannot wrap.
;; arguments: --optimize-instructions --print
(module
  (memory (export "memory") 1)
  (func $may_wrap (export "may_wrap") (param $p i32) (result i32) (i32.load (i32.add (local.get $p) (i32.const 8))))
  (func $small (export "small") (param $p i32) (result i32)
    (i32.load (i32.add (i32.and (local.get $p) (i32.const 48)) (i32.const 8)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "may_wrap" (func $may_wrap))
;;   (export "small" (func $small))
;;   (func $may_wrap (param $p i32) (result i32)
;;     (i32.load (i32.add (local.get $p) (i32.const 8))))
;;   (func $small (param $p i32) (result i32)
;;     (i32.load offset=8 (i32.and (local.get $p) (i32.const 48)))))
