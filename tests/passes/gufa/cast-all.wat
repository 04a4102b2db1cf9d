;; Every value with a sharper type is cast to it.
;; arguments: -cw --gufa-cast-all -g --print
(module
  (type $leaf (struct (field i32)))
  (import "env" "keep" (func $keep (param anyref)))
  (func $make (result anyref) (struct.new_default $leaf))
  (func $run (export "run") (param $unknown anyref)
    (call $keep (call $make))
    (call $keep (local.get $unknown))))
;; expected:
;; (module
;;   (type $leaf (struct (field i32)))
;;   (type (;1;) (func (param anyref)))
;;   (type (;2;) (func (result anyref)))
;;   (import "env" "keep" (func $keep (param anyref)))
;;   (export "run" (func $run))
;;   (func $make (result anyref)
;;     (struct.new_default $leaf))
;;   (func $run (param $unknown anyref)
;;     (call $keep (ref.cast (ref $leaf) (call $make)))
;;     (call $keep (local.get $unknown))))
