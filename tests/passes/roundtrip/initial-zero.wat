;; A local starts as zero, so it needs no first write, and cannot be the unused parameter. Within an
;; outer loop the write stays.
;; arguments: --roundtrip --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $once (export "once") (param $unused i32) (result i32) (local $n i32)
    (local.set $n (i32.const 0))
    (loop $again
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))
    (local.get $n))
  (func $nested (export "nested") (result i32) (local $n i32) (local $total i32)
    (loop $outer
      (local.set $n (i32.const 0))
      (loop $inner
        (br_if $inner (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))
      (br_if $outer (i32.lt_u (local.tee $total (i32.add (local.get $total) (local.get $n))) (i32.const 7))))
    (local.get $total)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "once" (func $once))
;;   (export "nested" (func $nested))
;;   (func $once (param $unused i32) (result i32)
;;     (local i32)
;;     (loop $loop0
;;       (br_if $loop0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 3))))
;;     (local.get 1))
;;   (func $nested (result i32)
;;     (local i32 i32)
;;     (loop $loop0
;;       (local.set 0 (i32.const 0))
;;       (loop $loop1
;;         (br_if $loop1 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 3))))
;;       (br_if $loop0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (local.get 0))) (i32.const 7))))
;;     (local.get 1)))
