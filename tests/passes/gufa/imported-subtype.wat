;; An imported function may really have a subtype, so a test on it stays.
;; arguments: -cw --gufa -g --print
(module
  (type $general (sub (func)))
  (type $special (sub $general (func)))
  (import "env" "f" (func $imported (type $general)))
  (elem declare func $imported $own)
  (func $own (type $general))
  (func $run (export "run") (result i32 i32)
    (ref.test (ref $special) (ref.func $imported))
    (ref.test (ref $special) (ref.func $own))))
;; expected:
;; (module
;;   (type $general (sub (func)))
;;   (type $special (sub $general (func)))
;;   (type (;2;) (func (result i32 i32)))
;;   (import "env" "f" (func $imported (type $general)))
;;   (export "run" (func $run))
;;   (elem (;0;) declare func $imported $own)
;;   (func $own (type $general)
;;     (unreachable))
;;   (func $run (result i32 i32)
;;     (ref.test (ref $special) (ref.func $imported))
;;     (i32.const 0)))
