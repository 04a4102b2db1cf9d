;; An inlining hint goes from never to always, which is 127.
;; arguments:
(module
  (@binaryen.inline "\80") (func))
;; expected error:
;; <input>:4:3: error: an inlining hint must be one byte, from "\00" to "\7f"
;;   (@binaryen.inline "\80") (func))
;;   ^
