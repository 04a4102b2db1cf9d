;; What is tested or cast to stays apart from its supertype and its siblings, not from its subtypes.
;; arguments: --type-merging --print
(module
  (rec
    (type $base (sub (struct)))
    (type $tested (sub $base (struct)))
    (type $below_tested (sub $tested (struct)))
    (type $cast (sub $base (struct)))
    (type $plain (sub $base (struct))))
  (global $one (ref $base) (struct.new $below_tested))
  (global $two (ref $base) (struct.new $cast))
  (global $three (ref $base) (struct.new $plain))
  (func (export "run") (result i32)
    (drop (ref.cast (ref $cast) (global.get $two)))
    (ref.test (ref $tested) (global.get $three))))
;; expected:
;; (module
;;   (rec
;;     (type $base (sub (struct)))
;;     (type $tested (sub $base (struct)))
;;     (type $cast (sub $base (struct))))
;;   (type (;3;) (func (result i32)))
;;   (global $one (ref $base) (struct.new $tested))
;;   (global $two (ref $base) (struct.new $cast))
;;   (global $three (ref $base) (struct.new $base))
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (drop (ref.cast (ref $cast) (global.get $two)))
;;     (ref.test (ref $tested) (global.get $three))))
