;; Text that is valid as it stands gains nothing.
;; arguments: --print
(module (func (block (return))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (func (;0;)
;;     (block
;;       (return))))
