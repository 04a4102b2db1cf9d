;; An inlined tail call must not return from the caller, unless the site was a tail call too.
;; arguments: --inlining --print
(module
  (import "host" "input" (func $input (result i32)))
  (func $first (result i32) (return_call $input))
  (func $second (result i32) (return_call $input))
  (func $plain_site (export "plain_site") (result i32) (i32.clz (call $first)))
  (func $tail_site (export "tail_site") (result i32) (return_call $second)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (import "host" "input" (func $input (result i32)))
;;   (export "plain_site" (func $plain_site))
;;   (export "tail_site" (func $tail_site))
;;   (func $plain_site (result i32)
;;     (i32.clz (call $input)))
;;   (func $tail_site (result i32)
;;     (return_call $input)))
