;; A parameter that only goes round a recursion, or on to an unused one, is unused. One that also
;; feeds a division, which may trap, is not.
;; arguments: --dae --print
(module
  (func $spin (param $n i32) (param $idle i32) (param $divisor i32) (param $quotient i32)
    (if (i32.and (local.get $n) (i32.const 7))
      (then (call $spin (i32.sub (local.get $n) (i32.const 1))
                        (i32.add (local.get $idle) (i32.const 1))
                        (local.get $n)
                        (i32.div_u (i32.const 1) (local.get $divisor))))))
  (func $test (export "test") (param $x i32) (param $y i32)
    (call $spin (local.get $x) (local.get $x) (local.get $y) (local.get $x))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32 i32 i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (export "test" (func $test))
;;   (func $spin (param $n i32) (param $divisor i32)
;;     (if (i32.and (local.get $n) (i32.const 7))
;;       (then
;;         (i32.sub (local.get $n) (i32.const 1))
;;         (local.get $n)
;;         (drop (i32.div_u (i32.const 1) (local.get $divisor)))
;;         (call $spin))))
;;   (func $test (param $x i32) (param $y i32)
;;     (call $spin (local.get $x) (local.get $y))))
