;; Loads go after a merge and around a loop, a narrow one with a mask. So do the read of a global,
;; and the write of what it holds already.
;; arguments: --remove-redundant-loads --print
(module
  (type $box (struct (field (mut i32))))
  (memory 1)
  (global $top (mut i32) (i32.const 64))
  (func (export "merge") (param $p i32) (param $c i32) (result i32)
    (if (local.get $c)
      (then (i32.store (local.get $p) (local.get $c)))
      (else (i32.store (local.get $p) (i32.const 258))))
    (i32.store (i32.add (local.get $p) (i32.const 4)) (i32.const 9))
    (i32.add (i32.load (local.get $p)) (i32.load8_u (local.get $p))))
  (func (export "loop") (result i32) (local $box (ref $box))
    (local.set $box (struct.new_default $box))
    (struct.set $box 0 (local.get $box) (i32.const 5))
    (loop $turn
      (struct.set $box 0 (local.get $box) (i32.sub (struct.get $box 0 (local.get $box)) (i32.const 1)))
      (br_if $turn (struct.get $box 0 (local.get $box))))
    (i32.const 0))
  (func (export "global") (param $c i32) (result i32) (local $old i32)
    (local.set $old (global.get $top))
    (if (local.get $c) (then (i32.store (global.get $top) (local.get $c))))
    (global.set $top (local.get $old))
    (global.get $top)))
;; expected:
;; (module
;;   (type $box (struct (field (mut i32))))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (type (;2;) (func (result i32)))
;;   (type (;3;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (global $top (mut i32) (i32.const 64))
;;   (export "merge" (func 0))
;;   (export "loop" (func 1))
;;   (export "global" (func 2))
;;   (func (;0;) (param $p i32) (param $c i32) (result i32)
;;     (local i32)
;;     (local.set 2
;;       (if (result i32) (local.get $c)
;;         (then
;;           (i32.store (local.get $p) (local.get $c))
;;           (i32.and (local.get $c) (i32.const 255)))
;;         (else
;;           (i32.store (local.get $p) (i32.const 258))
;;           (i32.and (i32.const 258) (i32.const 255))
;;           (local.set $c (i32.const 258)))))
;;     (i32.store (i32.add (local.get $p) (i32.const 4)) (i32.const 9))
;;     (i32.add (local.get $c) (local.get 2)))
;;   (func (;1;) (result i32)
;;     (local i32 (ref null $box))
;;     (struct.set $box 0 (local.tee 1 (struct.new_default $box)) (i32.const 5))
;;     (local.set 0 (i32.const 5))
;;     (loop $loop0
;;       (struct.set $box 0 (local.get 1) (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))
;;       (br_if $loop0 (local.get 0)))
;;     (i32.const 0))
;;   (func (;2;) (param $c i32) (result i32)
;;     (local i32)
;;     (local.set 1 (global.get $top))
;;     (if (local.get $c)
;;       (then
;;         (i32.store (local.get 1) (local.get $c))))
;;     (local.get 1)))
