;; Outside code, only a function can have a hint.
;; arguments:
(module
  (@binaryen.inline "\00") (memory 1))
;; expected error:
;; <input>:4:3: error: invalid target for a hint: outside code, only a function takes one
;;   (@binaryen.inline "\00") (memory 1))
;;   ^
