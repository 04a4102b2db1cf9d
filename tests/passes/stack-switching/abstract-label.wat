;; An inlined handler passes its continuation on to a `contref`, which a clause cannot name directly.
;; arguments: -Oz --print
(module
  (type $code (func))
  (type $task (cont $code))
  (tag $pause)
  (func $step (param (ref null $task)) (result (ref null $task))
    (resume $task (on $pause 0) (local.get 0))
    (ref.null $task))
  (func (export "step") (param (ref null $task)) (result contref)
    (return_call $step (local.get 0))))
;; expected:
;; (module
;;   (type $code (func))
;;   (type $task (cont $code))
;;   (type (;2;) (func (param (ref null $task)) (result contref)))
;;   (tag $pause)
;;   (export "step" (func 0))
;;   (func (;0;) (param (ref null $task)) (result contref)
;;     (block $block0 (result (ref null $task))
;;       (resume $task (on $pause $block0) (local.get 0))
;;       (return (ref.null nocont)))))
