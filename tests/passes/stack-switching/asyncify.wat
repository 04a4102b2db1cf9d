;; --asyncify refuses a module that switches stacks.
;; arguments: --asyncify --print
(module
  (memory 1)
  (tag $pause)
  (func (export "run") (suspend $pause)))
;; expected error:
;; <input>: error: Asyncify cannot unwind through stack switching, which this module uses
