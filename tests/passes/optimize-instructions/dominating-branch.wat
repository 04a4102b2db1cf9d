;; A test is decided within the arm that it chose, but not after the arms rejoin.
;; arguments: --optimize-instructions --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $test (export "test") (param $x i32) (param $y i32)
    (if (i32.lt_u (local.get $x) (local.get $y))
      (then
        (if (i32.lt_u (local.get $x) (local.get $y))
          (then (call $effect (i32.const 1)))
          (else (call $effect (i32.const 2))))))
    (if (i32.lt_u (local.get $x) (local.get $y)) (then (call $effect (i32.const 3))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (param i32 i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (param $y i32)
;;     (if (local.tee $x (i32.lt_u (local.get $x) (local.get $y)))
;;       (then
;;         (call $effect (i32.const 1))))
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 3))))))
