;; A tail call passes its results to the caller's callers, and reaches subtypes.
;; arguments: -cw --print-possible-contents
(module
  (type $general (sub (func (result i32))))
  (type $special (sub $general (func (result i32))))
  (table funcref (elem $leaf $other))
  (func $leaf (type $special) (i32.const 7))
  (func $other (param f32))
  (func $middle (param i32) (result i32) (return_call_indirect (type $general) (local.get 0)))
  (func $run (export "run") (param i32) (result i32) (return_call $middle (local.get 0))))
;; expected:
;; type $general
;;   result 0: none
;; type $special
;;   result 0: literal i32 7
;; type 2
;;   parameter 0: none
;; type 3
;;   parameter 0: none
;;   result 0: none
;; table 0: cone func depth 2 or null
;; function $leaf
;;   result 0: literal i32 7
;; function $other: never called
;; function $middle
;;   parameter 0: many
;;   result 0: literal i32 7
;;   target of v4: literal function $leaf
;; function $run
;;   parameter 0: many
;;   result 0: literal i32 7
