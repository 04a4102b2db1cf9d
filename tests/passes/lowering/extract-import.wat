;; An import has no code to keep.
;; arguments: --extract-function=log
(module (import "host" "log" (func $log)))
;; expected error:
;; <input>: error: cannot extract function 0: it is an import
