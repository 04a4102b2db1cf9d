;; Binaryen prints an empty name, and a hint inside an import. Only the hinted call may go.
;; arguments: --optimize-instructions --print
(module
  (type $"" (func (result i32)))
  (import "env" "pure" (@binaryen.removable.if.unused) (func $pure (type $"")))
  (import "env" "other" (func $other (type $"")))
  (func $f (drop (call $pure)) (drop (call $other))))
;; expected:
