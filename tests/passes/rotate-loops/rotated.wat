;; The test moves to the bottom. Its values reach the body, a second exit and the next loop's test.
;; arguments: --rotate-loops --print
(module
  (memory 1) (data (i32.const 0) "\01\02\03\00")
  (func (export "scan") (param $p i32) (result i32) (local $byte i32) (local $sum i32)
    (block $done
      (loop $turn
        (br_if $done (i32.eqz (local.tee $byte (i32.load8_u (local.get $p)))))
        (br_if $done (i32.eq (local.get $byte) (i32.const 3)))
        (local.set $p (i32.add (local.get $p) (i32.const 1)))
        (br $turn)))
    (i32.add (local.get $p) (local.get $byte)))
  (func (export "two") (result i32) (local $i i32)
    (loop $first
      (if (i32.lt_u (local.get $i) (i32.const 3))
        (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br $first))))
    (loop $second
      (if (i32.lt_u (local.get $i) (i32.const 9))
        (then (local.set $i (i32.add (local.get $i) (i32.const 2))) (br $second))))
    (local.get $i)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (memory (;0;) 1)
;;   (export "scan" (func 0))
;;   (export "two" (func 1))
;;   (func (;0;) (param $p i32) (result i32)
;;     (local i32)
;;     (if $if0 (local.tee 1 (i32.load8_u (local.get $p)))
;;       (then
;;         (loop $loop1
;;           (br_if $if0 (i32.eq (local.get 1) (i32.const 3)))
;;           (br_if $loop1
;;             (local.tee 1 (i32.load8_u (local.tee $p (i32.add (local.get $p) (i32.const 1)))))))))
;;     (i32.add (local.get $p) (local.get 1)))
;;   (func (;1;) (result i32)
;;     (local i32)
;;     (if (i32.lt_u (i32.const 0) (i32.const 3))
;;       (then
;;         (loop $loop1
;;           (br_if $loop1
;;             (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 3))))))
;;     (if (i32.lt_u (local.get 0) (i32.const 9))
;;       (then
;;         (loop $loop3
;;           (br_if $loop3
;;             (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 2))) (i32.const 9))))))
;;     (local.get 0))
;;   (data (;0;) (i32.const 0) "\01\02\03\00"))
