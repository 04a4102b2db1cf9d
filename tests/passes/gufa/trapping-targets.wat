;; If traps never happen, a function that would trap on entry is no target.
;; arguments: -cw -tnh --gufa -g --print
(module
  (type $visit (func (param anyref) (result i32)))
  (type $text (struct (field i32)))
  (table funcref (elem $on_text $on_number $abstract))
  (func $on_text (type $visit) (struct.get $text 0 (ref.cast (ref $text) (local.get 0))))
  (func $on_number (type $visit) (i31.get_u (ref.cast (ref i31) (local.get 0))))
  (func $abstract (type $visit) (unreachable))
  (func $run (export "run") (param i32) (result i32)
    (call_indirect (type $visit)
      (struct.new $text (local.get 0)) (i32.and (local.get 0) (i32.const 0)))))
;; expected:
;; (module
;;   (type $visit (func (param anyref) (result i32)))
;;   (type $text (struct (field i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (table (;0;) 3 3 funcref)
;;   (export "run" (func $run))
;;   (elem (;0;) (i32.const 0) func $on_text $on_number $abstract)
;;   (func $on_text (param anyref) (result i32)
;;     (struct.get $text 0 (ref.cast (ref $text) (local.get 0))))
;;   (func $on_number (param anyref) (result i32)
;;     (unreachable))
;;   (func $abstract (param anyref) (result i32)
;;     (unreachable))
;;   (func $run (param i32) (result i32)
;;     (call $on_text (struct.new $text (local.get 0)))))
