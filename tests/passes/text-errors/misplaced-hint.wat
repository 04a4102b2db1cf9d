;; A branch hint is not dropped in silence.
;; arguments:
(module
  (func (@metadata.code.branch_hint "\01") nop))
;; expected error:
;; <input>:4:9: error: invalid target for a branch hint: it must precede 'if' or 'br_if'
;;   (func (@metadata.code.branch_hint "\01") nop))
;;         ^
