;; A costly value leaves the loop. One that may trap after a branch, or that only some turns need, stays.
;; arguments: --licm --print
(module
  (func (export "run") (param $a i32) (param $b i32) (result i32) (local $i i32) (local $sum i32)
    (loop $turn
      (local.set $sum (i32.add (local.get $sum) (i32.mul (i32.add (local.get $a) (i32.const 1)) (local.get $b))))
      (if (i32.eq (local.get $i) (i32.const 9))
        (then (local.set $sum (i32.mul (local.get $a) (local.get $a)))))
      (local.set $sum (i32.add (local.get $sum) (i32.div_u (local.get $a) (local.get $b))))
      (br_if $turn (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4))))
    (local.get $sum)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (export "run" (func 0))
;;   (func (;0;) (param $a i32) (param $b i32) (result i32)
;;     (local i32 i32 i32)
;;     (local.set 4 (i32.mul (i32.add (local.get $a) (i32.const 1)) (local.get $b)))
;;     (loop $loop0
;;       (local.set 2 (i32.add (local.get 4) (local.get 2)))
;;       (local.set 2
;;         (i32.add
;;           (if (result i32) (i32.eq (local.get 3) (i32.const 9))
;;             (then
;;               (i32.mul (local.get $a) (local.get $a)))
;;             (else
;;               (local.get 2)))
;;           (i32.div_u (local.get $a) (local.get $b))))
;;       (br_if $loop0 (i32.lt_u (local.tee 3 (i32.add (local.get 3) (i32.const 1))) (i32.const 4))))
;;     (local.get 2)))
