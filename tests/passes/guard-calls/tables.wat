;; A class number picks the method from a table. There is no guard if the table may change, or if the
;; function in the slot has another type.
;; arguments: --guard-calls --print
(module
  (type $pet (struct (field i32)))
  (type $speak (func (param (ref $pet)) (result i32)))
  (table $fixed funcref (elem $other $other $meow))
  (table $open funcref (elem $other $other $meow))
  (global $pet (mut (ref $pet)) (struct.new $pet (i32.const 1)))
  (func $meow (type $speak) (i32.const 3))
  (func $other (result i32) (i32.const 4))
  (func (export "clear") (table.set $open (i32.const 2) (ref.null func)))
  (func (export "fixed") (result i32) (local $p (ref $pet)) (local $i i32)
    (loop $outer (loop $turn
      (local.set $p (global.get $pet))
      (local.set $i (i32.add (local.get $i)
        (call_indirect $fixed (type $speak) (local.get $p) (i32.add (struct.get $pet 0 (local.get $p)) (i32.const 1)))))
      (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
      (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
    (local.get $i))
  (func (export "open") (result i32) (local $p (ref $pet)) (local $i i32)
    (loop $outer (loop $turn
      (local.set $p (global.get $pet))
      (local.set $i (i32.add (local.get $i)
        (call_indirect $open (type $speak) (local.get $p) (i32.add (struct.get $pet 0 (local.get $p)) (i32.const 1)))))
      (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
      (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
    (local.get $i))
  (func (export "mistyped") (result i32) (local $p (ref $pet)) (local $i i32)
    (loop $outer (loop $turn
      (local.set $p (global.get $pet))
      (local.set $i (i32.add (local.get $i)
        (call_indirect $fixed (type $speak) (local.get $p) (i32.add (struct.get $pet 0 (local.get $p)) (i32.const -1)))))
      (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
      (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
    (local.get $i)))
;; expected:
;; (module
;;   (type $pet (struct (field i32)))
;;   (type $speak (func (param (ref $pet)) (result i32)))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func))
;;   (table $fixed 3 3 funcref)
;;   (table $open 3 3 funcref)
;;   (global $pet (mut (ref $pet)) (struct.new $pet (i32.const 1)))
;;   (export "clear" (func 2))
;;   (export "fixed" (func 3))
;;   (export "open" (func 4))
;;   (export "mistyped" (func 5))
;;   (elem (;0;) (i32.const 0) func $other $other $meow)
;;   (elem (;1;) (table $open) (i32.const 0) func $other $other $meow)
;;   (func $meow (param (ref $pet)) (result i32)
;;     (i32.const 3))
;;   (func $other (result i32)
;;     (i32.const 4))
;;   (func (;2;)
;;     (table.set $open (i32.const 2) (ref.null func)))
;;   (func (;3;) (result i32)
;;     (local i32 (ref $pet))
;;     (loop $loop0 (result i32)
;;       (loop $loop1
;;         (br_if $loop1
;;           (i32.lt_u
;;             (local.tee 0
;;               (i32.add
;;                 (local.get 0)
;;                 (if (result i32)
;;                   (i32.eq
;;                     (local.tee 0 (struct.get $pet 0 (local.tee 1 (global.get $pet))))
;;                     (i32.const 1))
;;                   (then
;;                     (call $meow (local.get 1)))
;;                   (else
;;                     (call_indirect (param (ref $pet)) (result i32)
;;                       (local.get 1)
;;                       (i32.add (local.get 0) (i32.const 1)))))))
;;             (i32.const 9))))
;;       (br_if $loop0 (i32.lt_u (local.get 0) (i32.const 20)))
;;       (local.get 0)))
;;   (func (;4;) (result i32)
;;     (local $p (ref $pet))
;;     (local $i i32)
;;     (loop $outer
;;       (loop $turn
;;         (local.set $p (global.get $pet))
;;         (local.set $i
;;           (i32.add
;;             (local.get $i)
;;             (call_indirect $open (param (ref $pet)) (result i32)
;;               (local.get $p)
;;               (i32.add (struct.get $pet 0 (local.get $p)) (i32.const 1)))))
;;         (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
;;       (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
;;     (local.get $i))
;;   (func (;5;) (result i32)
;;     (local $p (ref $pet))
;;     (local $i i32)
;;     (loop $outer
;;       (loop $turn
;;         (local.set $p (global.get $pet))
;;         (local.set $i
;;           (i32.add
;;             (local.get $i)
;;             (call_indirect (param (ref $pet)) (result i32)
;;               (local.get $p)
;;               (i32.add (struct.get $pet 0 (local.get $p)) (i32.const -1)))))
;;         (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
;;       (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
;;     (local.get $i)))
