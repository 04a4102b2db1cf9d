;; --strip-eh refuses a module that switches stacks.
;; arguments: --strip-eh --print
(module
  (memory 1)
  (tag $pause)
  (func (export "run") (suspend $pause)))
;; expected error:
;; <input>: error: strip-eh cannot remove the tags that stack switching needs
