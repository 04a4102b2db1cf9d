;; Only a function that nothing else declares gets a declaration.
;; arguments: --print
(module
  (global funcref (ref.func $in_global))
  (elem func $in_segment)
  (func $in_global) (func $in_segment) (func $exported (export "e")) (func $undeclared)
  (func
    (drop (ref.func $in_global)) (drop (ref.func $in_segment)) (drop (ref.func $exported))
    (drop (ref.func $undeclared)) (drop (ref.func $undeclared))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (global (;0;) funcref (ref.func $in_global))
;;   (export "e" (func $exported))
;;   (elem (;0;) func $in_segment)
;;   (elem (;1;) declare func $undeclared)
;;   (func $in_global)
;;   (func $in_segment)
;;   (func $exported)
;;   (func $undeclared)
;;   (func (;4;)
;;     (drop (ref.func $in_global))
;;     (drop (ref.func $in_segment))
;;     (drop (ref.func $exported))
;;     (drop (ref.func $undeclared))
;;     (drop (ref.func $undeclared))))
