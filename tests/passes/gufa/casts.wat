;; Casts are sharpened, and a branch on a cast that always holds becomes that cast.
;; arguments: -cw --gufa -g --print
(module
  (type $base (sub (struct)))
  (type $leaf (sub $base (struct (field i32))))
  (import "env" "keep" (func $keep (param anyref)))
  (func $use (param $x anyref)
    (call $keep (ref.cast (ref null $base) (local.get $x)))
    (call $keep
      (block $is_base (result (ref $base))
        (call $keep (br_on_cast $is_base anyref (ref $base) (local.get $x)))
        (return))))
  (func $run (export "run") (call $use (struct.new_default $leaf))))
;; expected:
;; (module
;;   (type $base (sub (struct)))
;;   (type $leaf (sub $base (struct (field i32))))
;;   (type (;2;) (func (param anyref)))
;;   (type (;3;) (func))
;;   (import "env" "keep" (func $keep (param anyref)))
;;   (export "run" (func $run))
;;   (func $use (param $x anyref)
;;     (call $keep (ref.cast (ref $leaf) (local.get $x)))
;;     (call $keep (ref.cast (ref $base) (local.get $x))))
;;   (func $run
;;     (call $use (struct.new_default $leaf))))
