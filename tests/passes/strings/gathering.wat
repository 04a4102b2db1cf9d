;; Each text gets one global, ahead of its readers. A mutable global cannot be that one.
;; arguments: --string-gathering --print
(module
  (global $mutable (mut (ref string)) (string.const "b"))
  (global $reused (ref string) (string.const "a"))
  (global $again (ref string) (string.const "a"))
  (func (export "test") (result (ref string))
    (string.concat (string.const "a") (string.const "b"))))
;; expected:
;; (module
;;   (type (;0;) (func (result (ref string))))
;;   (global (;0;) (ref string) (string.const "b"))
;;   (global $reused (ref string) (string.const "a"))
;;   (global $mutable (mut (ref string)) (global.get 0))
;;   (global $again (ref string) (global.get $reused))
;;   (export "test" (func 0))
;;   (func (;0;) (result (ref string))
;;     (string.concat (global.get $reused) (global.get 0))))
