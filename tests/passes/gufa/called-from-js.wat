;; In a module that marks functions as called from JavaScript, those that escape stay callable.
;; arguments: -cw --print-possible-contents
(module
  (type $callback (func (param i64)))
  (import "env" "keep" (func $keep (param funcref)))
  (elem declare func $callback)
  (@binaryen.js.called)
  (func $callback (type $callback))
  (func $run (export "run") (call $keep (ref.func $callback))))
;; expected:
;; type $callback
;;   parameter 0: none
;; type 1
;;   parameter 0: none
;; type 2
;; function $keep
;;   parameter 0: literal function $callback
;; function $callback
;;   parameter 0: many
;; function $run
