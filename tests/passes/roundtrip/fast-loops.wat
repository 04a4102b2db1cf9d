;; At -O3, a loop makes the result of an early exit only when it takes that exit.
;; arguments: -O3 --print
(module
  (memory 1) (data (i32.const 0) "\01\02\03")
  (func (export "holds") (param $byte i32) (result i32) (local $p i32)
    (loop $turn
      (drop (br_if 1 (i32.const 7) (i32.eq (i32.load8_u (local.get $p)) (local.get $byte))))
      (br_if $turn (i32.ne (local.tee $p (i32.add (local.get $p) (i32.const 1))) (i32.const 3))))
    (i32.const 0)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "holds" (func 0))
;;   (func (;0;) (param $byte i32) (result i32)
;;     (local i32)
;;     (loop $loop0 (result i32)
;;       (if (i32.eq (i32.load8_u (local.get 1)) (local.get $byte))
;;         (then
;;           (return (i32.const 7))))
;;       (br_if $loop0 (i32.ne (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 3)))
;;       (i32.const 0)))
;;   (data (;0;) (i32.const 0) "\01\02\03"))
