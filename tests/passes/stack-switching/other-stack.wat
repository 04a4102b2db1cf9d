;; The other stack may read and write anything, even under a callee that only suspends. So stores
;; before a switch and loads after it stay. Making a continuation runs nothing: the first store goes.
;; arguments: --no-inline=pause -O3 --closed-world -g --print
(module
  (type $code (func))
  (type $task (cont $code))
  (tag $pause)
  (memory 1)
  (global $count (mut i32) (i32.const 0))
  (elem declare func $worker)
  (func $pause (suspend $pause))
  (func $worker
    (i32.store (i32.const 0) (global.get $count))
    (call $pause)
    (global.set $count (i32.add (i32.load (i32.const 0)) (global.get $count))))
  (func (export "run") (result i32)
    (local $task (ref $task))
    (global.set $count (i32.const 1))
    (drop (cont.new $task (ref.func $worker)))
    (global.set $count (i32.const 2))
    (local.set $task
      (block $paused (result (ref $task))
        (resume $task (on $pause $paused) (cont.new $task (ref.func $worker)))
        (return (i32.const -1))))
    (global.set $count (i32.const 30))
    (i32.store (i32.const 0) (i32.const 400))
    (resume $task (local.get $task))
    (global.get $count)))
;; expected:
;; (module
;;   (type $code (func))
;;   (type $task (cont $code))
;;   (type (;2;) (func (result i32)))
;;   (memory (;0;) 1)
;;   (tag $pause)
;;   (global $count (mut i32) (i32.const 0))
;;   (export "run" (func 2))
;;   (elem (;0;) declare func $worker)
;;   (func $pause
;;     (suspend $pause))
;;   (func $worker
;;     (i32.store (i32.const 0) (global.get $count))
;;     (call $pause)
;;     (global.set $count (i32.add (i32.load (i32.const 0)) (global.get $count))))
;;   (func (;2;) (result i32)
;;     (global.set $count (i32.const 2))
;;     (block $block0 (result (ref $task))
;;       (resume $task (on $pause $block0) (cont.new $task (ref.func $worker)))
;;       (return (i32.const -1)))
;;     (global.set $count (i32.const 30))
;;     (i32.store (i32.const 0) (i32.const 400))
;;     (resume $task)
;;     (global.get $count)))
