;; Of two functions that call each other one stays, and the tail calls stay tail calls.
;; arguments: --inlining --print
(module
  (func $even (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
    (return_call $odd (i32.sub (local.get $n) (i32.const 1))))
  (func $odd (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 0))))
    (return_call $even (i32.sub (local.get $n) (i32.const 1))))
  (func $test (export "test") (result i32) (call $even (i32.const 11))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (result i32)))
;;   (export "test" (func $test))
;;   (func $even (param $n i32) (result i32)
;;     (if (result i32) (local.get $n)
;;       (then
;;         (if (local.tee $n (i32.sub (local.get $n) (i32.const 1)))
;;           (then
;;             (return_call $even (i32.sub (local.get $n) (i32.const 1)))))
;;         (i32.const 0))
;;       (else
;;         (i32.const 1))))
;;   (func $test (result i32)
;;     (call $even (i32.const 11))))
