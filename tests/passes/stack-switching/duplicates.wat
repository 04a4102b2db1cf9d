;; A recursion group that repeats another must not change when its mentions are redirected: the
;; block type of a handler, which the first pass has left unused, still names it.
;; arguments: --monomorphize --optimize-slots --print
(module
  (rec (type $a.code (func)) (type $a (cont $a.code)))
  (rec (type $b.code (func)) (type $b (cont $b.code)))
  (tag $yield (param (ref null $a)))
  (global $unused (mut i32) (i32.const 0))
  (func (export "run") (param $task (ref null $b))
    (global.set $unused (i32.const 1))
    (ref.null $a)
    (local.get $task)
    (loop $again (param (ref null $a) (ref null $b))
      (local.set $task)
      (drop)
      (resume $b (on $yield $again) (local.get $task)))))
;; expected:
;; (module
;;   (rec
;;     (type $a.code (func))
;;     (type $a (cont $a.code)))
;;   (rec
;;     (type $b.code (func))
;;     (type $b (cont $b.code)))
;;   (type (;4;) (func (param (ref null $a))))
;;   (type (;5;) (func (param (ref null $a) (ref null $a))))
;;   (type (;6;) (func (result (ref null $a) (ref null $b))))
;;   (tag $yield (param (ref null $a)))
;;   (export "run" (func 0))
;;   (func (;0;) (param $task (ref null $a))
;;     (loop $loop0
;;       (block $block1 (result (ref null $a) (ref null $b))
;;         (resume $a (on $yield $block1) (local.get $task))
;;         (return))
;;       (local.set $task)
;;       (br $loop0))))
