;; With no functions there is no order to refine, nor an array to point into.
;; arguments: --reorder-functions --print
(module)
;; expected:
;; (module)
