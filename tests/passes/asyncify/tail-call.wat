;; A tail call leaves no frame to rewind into.
;; arguments: --asyncify
(module
  (import "env" "sleep" (func $sleep))
  (func $leave
    (return_call $sleep)))
;; expected error:
;; <input>: error: in function 1 (leave): Asyncify cannot resume a tail call, and this function has one that can suspend
