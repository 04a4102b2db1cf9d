;; An indirect call casts what its table holds, and array.copy needs its items to match.
;; arguments: --unsubtyping --print
(module
  (rec
    (type $base (sub (func)))
    (type $held (sub $base (func)))
    (type $direct (sub $base (func)))
    (type $item (sub (struct)))
    (type $special (sub $item (struct))))
  (type $items (array (mut (ref null $item))))
  (type $specials (array (ref null $special)))
  (table $table funcref (elem $held))
  (func $held (type $held))
  (func $direct (type $direct)
    (array.copy $items $specials (array.new_fixed $items 0) (i32.const 0)
      (array.new_fixed $specials 0) (i32.const 0) (i32.const 0)))
  (func (export "run") (call $direct) (call_indirect (type $base) (i32.const 0))))
;; expected:
;; (module
;;   (rec
;;     (type $base (sub (func)))
;;     (type $held (sub $base (func)))
;;     (type $direct (sub (func)))
;;     (type $item (sub (struct)))
;;     (type $special (sub $item (struct))))
;;   (type $items (array (mut (ref null $item))))
;;   (type $specials (array (ref null $special)))
;;   (type (;7;) (func))
;;   (table $table 1 1 funcref)
;;   (export "run" (func 2))
;;   (elem (;0;) (i32.const 0) func $held)
;;   (func $held (type $held))
;;   (func $direct (type $direct)
;;     (array.copy $items $specials
;;       (array.new_fixed $items 0)
;;       (i32.const 0)
;;       (array.new_fixed $specials 0)
;;       (i32.const 0)
;;       (i32.const 0)))
;;   (func (;2;)
;;     (call $direct)
;;     (call_indirect (type $base) (i32.const 0))))
