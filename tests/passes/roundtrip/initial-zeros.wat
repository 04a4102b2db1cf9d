;; A local that a handler reads is written as in the input, but for a first zero outside loops.
;; arguments: --roundtrip --print
(module
  (import "env" "next" (func $next (result i32)))
  (func (export "first") (result i32) (local $x i32)
    (local.set $x (i32.const 0))
    (block $caught (try_table (catch_all $caught) (local.set $x (call $next)) (drop (call $next))))
    (local.get $x))
  (func (export "parameter") (param $x i32) (result i32)
    (local.set $x (i32.const 0))
    (block $caught (try_table (catch_all $caught) (local.set $x (call $next)) (drop (call $next))))
    (local.get $x))
  (func (export "loop") (local $x i32)
    (loop
      (local.set $x (i32.const 0))
      (block $caught (try_table (catch_all $caught) (local.set $x (call $next)) (drop (call $next))))
      (br_if 0 (local.get $x)))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func))
;;   (import "env" "next" (func $next (result i32)))
;;   (export "first" (func 1))
;;   (export "parameter" (func 2))
;;   (export "loop" (func 3))
;;   (func (;1;) (result i32)
;;     (local i32)
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (local.set 0 (call $next))
;;         (drop (call $next))))
;;     (local.get 0))
;;   (func (;2;) (param $x i32) (result i32)
;;     (local.set $x (i32.const 0))
;;     (block $block0
;;       (try_table (catch_all $block0)
;;         (local.set $x (call $next))
;;         (drop (call $next))))
;;     (local.get $x))
;;   (func (;3;)
;;     (local i32)
;;     (loop $loop0
;;       (local.set 0 (i32.const 0))
;;       (block $block1
;;         (try_table (catch_all $block1)
;;           (local.set 0 (call $next))
;;           (drop (call $next))))
;;       (br_if $loop0 (local.get 0)))))
