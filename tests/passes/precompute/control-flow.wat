;; Branches and selects are decided, and the effects on the way stay.
;; arguments: --precompute --remove-unused-module-elements -g --print
(module
  (import "env" "input" (func $input (result i32)))
  (func $run (export "run") (result i32)
    (i32.add
      (select (i32.const 1) (call $input) (i32.const 1))
      (if (result i32) (i32.eqz (i32.const 5)) (then (call $input)) (else (i32.const 2))))))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "env" "input" (func $input (result i32)))
;;   (export "run" (func $run))
;;   (func $run (result i32)
;;     (drop (call $input))
;;     (i32.const 3)))
