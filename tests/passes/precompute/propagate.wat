;; A local that a loop changes only on an edge never taken is constant; a counter is not.
;; arguments: --precompute-propagate -g --print
(module
  (func $run (export "run") (result i32) (local $i i32) (local $same i32)
    (loop $again
      (if (local.get $same) (then (local.set $same (i32.const 9))))
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4))))
    (i32.add (local.get $i) (local.get $same))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (export "run" (func $run))
;;   (func $run (result i32)
;;     (local $i i32)
;;     (loop $loop0
;;       (br_if $loop0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 4))))
;;     (i32.add (local.get $i) (i32.const 0))))
