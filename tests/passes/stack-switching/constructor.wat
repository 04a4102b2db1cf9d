;; Constructor evaluation keeps what came before stack switching, and stops there.
;; arguments: --eval-ctors=start --print
(module
  (type $code (func))
  (type $task (cont $code))
  (global $stage (export "stage") (mut i32) (i32.const 0))
  (elem declare func $worker)
  (func $worker (global.set $stage (i32.const 2)))
  (func (export "start")
    (global.set $stage (i32.const 1))
    (resume $task (cont.new $task (ref.func $worker)))))
;; expected:
;; trying to eval start
;;   ...partial evalling successful, but stopping since could not eval: stack switching
;;   ...stopping
;; (module
;;   (type $code (func))
;;   (type $task (cont $code))
;;   (global $stage (mut i32) (i32.const 1))
;;   (export "stage" (global $stage))
;;   (export "start" (func 1))
;;   (elem (;0;) declare func $worker)
;;   (func $worker
;;     (global.set $stage (i32.const 2)))
;;   (func (;1;)
;;     (resume $task (cont.new $task (ref.func $worker)))))
