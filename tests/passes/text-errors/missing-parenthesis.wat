;; The error is where the missing parenthesis shows, not at a name that it hides.
;; arguments:
(module
  (func $first (call $second)
  (func $second))
;; expected error:
;; <input>:5:4: error: a ')' is missing before 'func'
;;   (func $second))
;;    ^
