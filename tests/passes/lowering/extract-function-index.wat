;; Imports count, and a function without a name goes by its index.
;; arguments: --extract-function-index=1 --print
(module (import "host" "log" (func)) (func (call 2)) (func))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (import "env" "2" (func (;0;)))
;;   (export "1" (func 1))
;;   (func (;1;)
;;     (call 0)))
;; fuzz-exec: nothing compared, since extract-function-index changes behaviour
