;; A tag with results is a mistake, unless a flag or the module's types tell of stack switching.
;; arguments: --print
(module (tag (result i32)))
;; expected error:
;; <input>:3:9: error: non-empty tag result type; that needs --enable-stack-switching
;; (module (tag (result i32)))
;;         ^
