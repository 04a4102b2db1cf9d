;; The address is pushed before the loop whose result is stored. It is read after the counter is
;; set, so the two cannot share a local.
;; arguments: --roundtrip --print
(module
  (import "env" "next" (func $next (result i32)))
  (memory (export "memory") 1)
  (func (export "run") (local $address i32) (local $count i32)
    (local.set $address (call $next))
    (i32.store8 (local.get $address) (i32.const 1))
    (local.set $count (i32.const 5))
    (i32.store16 (local.get $address)
      (loop $again (result i32)
        (if (result i32) (call $next)
          (then
            (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1))))
            (i32.const 7))
          (else (call $next)))))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func))
;;   (import "env" "next" (func $next (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "run" (func 1))
;;   (func (;1;)
;;     (local i32 i32)
;;     (i32.store8 (local.tee 1 (call $next)) (i32.const 1))
;;     (local.set 0 (i32.const 5))
;;     (i32.store16
;;       (local.get 1)
;;       (loop $loop0 (result i32)
;;         (if (result i32) (call $next)
;;           (then
;;             (br_if $loop0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))
;;             (i32.const 7))
;;           (else
;;             (call $next)))))))
