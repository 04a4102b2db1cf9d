;; A function of a subtype matches, and one of a supertype does not.
;; arguments: --directize --print
(module
  (type $above (sub (func)))
  (type $below (sub $above (func)))
  (table 2 funcref)
  (elem (i32.const 0) $above $below)
  (func $above (type $above))
  (func $below (type $below))
  (func $test (export "test")
    (call_indirect (type $above) (i32.const 1))
    (call_indirect (type $below) (i32.const 0))))
;; expected:
;; (module
;;   (type $above (sub (func)))
;;   (type $below (sub $above (func)))
;;   (type (;2;) (func))
;;   (table (;0;) 2 funcref)
;;   (export "test" (func $test))
;;   (elem (;0;) (i32.const 0) func $above $below)
;;   (func $above (type $above))
;;   (func $below (type $below))
;;   (func $test
;;     (call $below)
;;     (unreachable)))
