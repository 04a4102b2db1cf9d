;; The intrinsic calls its last operand with the others.
;; arguments: --print-possible-contents
(module
  (import "binaryen-intrinsics" "call.without.effects"
    (func $pure (param i32 funcref) (result i32)))
  (elem declare func $next)
  (func $next (param i32) (result i32) (i32.add (local.get 0) (i32.const 1)))
  (func $run (export "run") (result i32) (call $pure (i32.const 4) (ref.func $next))))
;; expected:
;; type 0
;;   parameter 0: none
;;   parameter 1: none
;;   result 0: none
;; type 1
;;   parameter 0: none
;;   result 0: none
;; type 2
;;   result 0: none
;; function $pure: never called
;; function $next
;;   parameter 0: literal i32 4
;;   result 0: literal i32 5
;;   i32.add v5: literal i32 5
;; function $run
;;   result 0: literal i32 5
;;   call v4: literal i32 5
