;; A jump to a dispatch loop must run its header if the selector that it reads there has another use,
;; which waits on the stack. A constant that waits there does not matter.
;; arguments: --simplify-control-flow --print
(module
  (func $selector (export "selector") (param $next i32) (result i32)
    (loop $dispatch (result i32)
      (local.get $next)
      (block $second
        (block $first (br_table $first $second (local.get $next)))
        (local.set $next (i32.const 7))
        (br $dispatch))
      (i32.mul (i32.const 3))))
  (func $constant (export "constant") (param $next i32) (result i32)
    (loop $dispatch (result i32)
      (i32.const 5)
      (block $second
        (block $first (br_table $first $second (local.get $next)))
        (local.set $next (i32.const 7))
        (br $dispatch))
      (i32.mul (local.get $next)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "selector" (func $selector))
;;   (export "constant" (func $constant))
;;   (func $selector (param $next i32) (result i32)
;;     (loop $loop0
;;       (if (i32.eqz (local.get $next))
;;         (then
;;           (local.set $next (i32.const 7))
;;           (br $loop0))))
;;     (i32.mul (local.get $next) (i32.const 3)))
;;   (func $constant (param $next i32) (result i32)
;;     (i32.mul (i32.const 5) (select (local.get $next) (i32.const 7) (local.get $next)))))
