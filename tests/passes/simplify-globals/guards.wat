;; A read that only guards a write of the same global does not matter. One that guards another
;; write, or that repeats a loop, does.
;; arguments: --simplify-globals --print
(module
  (global $if (mut i32) (i32.const 0))
  (global $return (mut i32) (i32.const 0))
  (global $busy (mut i32) (i32.const 0))
  (global $loop (mut i32) (i32.const 0))
  (global $seen (export "seen") (mut i32) (i32.const 0))
  (func $idle (export "idle")
    (if (i32.eqz (global.get $if)) (then (global.set $if (i32.const 1))))
    (if (global.get $return) (then return))
    (global.set $return (i32.const 1)))
  (func $busy (export "busy")
    (if (i32.eqz (global.get $busy))
      (then (global.set $busy (i32.const 1)) (global.set $seen (i32.const 1))))
    (loop (br_if 0 (i32.eq (global.get $loop) (i32.const 2))) (global.set $loop (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (global $if i32 (i32.const 0))
;;   (global $return i32 (i32.const 0))
;;   (global $busy (mut i32) (i32.const 0))
;;   (global $loop (mut i32) (i32.const 0))
;;   (global $seen (mut i32) (i32.const 0))
;;   (export "seen" (global $seen))
;;   (export "idle" (func $idle))
;;   (export "busy" (func $busy))
;;   (func $idle
;;     (if (i32.eqz (global.get $if))
;;       (then))
;;     (if (global.get $return)
;;       (then
;;         (return))))
;;   (func $busy
;;     (if (i32.eqz (global.get $busy))
;;       (then
;;         (global.set $busy (i32.const 1))
;;         (global.set $seen (i32.const 1))))
;;     (loop $loop1
;;       (br_if $loop1 (i32.eq (global.get $loop) (i32.const 2)))
;;       (global.set $loop (i32.const 1)))))
