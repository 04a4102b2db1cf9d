;; Binaryen prints an empty name, and a hint inside an import. Only the hinted call may go.
;; arguments: --optimize-instructions --print
(module
  (type $"" (func (result i32)))
  (import "env" "pure" (@binaryen.removable.if.unused) (func $pure (type $"")))
  (import "env" "other" (func $other (type $"")))
  (func $f (drop (call $pure)) (drop (call $other))))
;; expected:
;; (module
;;   (type $.0 (@name "") (func (result i32)))
;;   (type (;1;) (func))
;;   (import "env" "pure" (func $pure (result i32)))
;;   (import "env" "other" (func $other (result i32)))
;;   (func $f
;;     (drop (call $other))))
