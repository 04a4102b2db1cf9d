;; Imports take the first indices, so they come first.
;; arguments:
(module
  (memory 1)
  (import "env" "f" (func)))
;; expected error:
;; <input>:5:3: error: import after a memory definition: imports come first
;;   (import "env" "f" (func)))
;;   ^
