;; An inlined local is zero on each entry, though the call is in a loop.
;; arguments: --inlining --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $callee (param $x i32) (local $kept i32)
    (if (i32.eqz (local.get $x)) (then (call $effect (i32.const 1)) (local.set $kept (i32.const 7))))
    (call $effect (local.get $kept)))
  (func $test (export "test") (local $n i32)
    (loop $again
      (call $callee (local.get $n))
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "test" (func $test))
;;   (func $test
;;     (local i32)
;;     (loop $loop0
;;       (call $effect
;;         (if (result i32) (i32.eqz (local.get 0))
;;           (then
;;             (call $effect (i32.const 1))
;;             (i32.const 7))
;;           (else
;;             (i32.const 0))))
;;       (br_if $loop0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 3))))))
