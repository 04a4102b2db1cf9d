;; The label after `end` must be that of its block.
;; arguments:
(module
  (func block $a end $b))
;; expected error:
;; <input>:4:22: error: mismatching label '$b'
;;   (func block $a end $b))
;;                      ^
