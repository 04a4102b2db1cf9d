;; The code after a call that must trap goes, up to the end of its arm and no further.
;; arguments: --directize --print
(module
  (type $t (func (result i32)))
  (table 1 funcref)
  (global $g (export "g") (mut i32) (i32.const 0))
  (func (export "f") (param $x i32) (result i32)
    (if (local.get $x)
      (then
        (if (call_indirect (type $t) (i32.const 0))
          (then (global.set $g (call_indirect (type $t) (i32.const 0))))
          (else (global.set $g (i32.const 1)))))
      (else (global.set $g (i32.const 2))))
    (global.get $g)))
;; expected:
;; (module
;;   (type $t (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (table (;0;) 1 funcref)
;;   (global $g (mut i32) (i32.const 0))
;;   (export "g" (global $g))
;;   (export "f" (func 0))
;;   (func (;0;) (param $x i32) (result i32)
;;     (if (local.get $x)
;;       (then
;;         (unreachable))
;;       (else
;;         (global.set $g (i32.const 2))))
;;     (global.get $g)))
