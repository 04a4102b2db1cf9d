;; Binding consumes a continuation, so an unused `cont.bind` stays and the `resume` traps. Two
;; `cont.new` of one function are two continuations.
;; arguments: -O2 --print
(module
  (type $code (func))
  (type $task (cont $code))
  (elem declare func $nothing)
  (func $nothing)
  (func (export "twice")
    (local $task (ref $task))
    (drop (cont.bind $task $task (local.tee $task (cont.new $task (ref.func $nothing)))))
    (resume $task (local.get $task)))
  (func (export "each")
    (resume $task (cont.new $task (ref.func $nothing)))
    (resume $task (cont.new $task (ref.func $nothing)))))
;; expected:
;; (module
;;   (type $code (func))
;;   (type $task (cont $code))
;;   (export "twice" (func 1))
;;   (export "each" (func 2))
;;   (elem (;0;) declare func $nothing)
;;   (func $nothing)
;;   (func (;1;)
;;     (local (ref null $task))
;;     (drop (cont.bind $task $task (local.tee 0 (cont.new $task (ref.func $nothing)))))
;;     (resume $task (local.get 0)))
;;   (func (;2;)
;;     (resume $task (cont.new $task (ref.func $nothing)))
;;     (resume $task (cont.new $task (ref.func $nothing)))))
