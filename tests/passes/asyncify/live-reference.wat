;; Memory cannot hold a reference.
;; arguments: --asyncify
(module
  (import "env" "sleep" (func $sleep))
  (func $keep (param externref) (result externref)
    (call $sleep)
    (local.get 0)))
;; expected error:
;; <input>: error: in function 1 (keep): Asyncify cannot save a reference, and one is live across a call that can suspend
