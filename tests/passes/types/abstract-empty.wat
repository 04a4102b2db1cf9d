;; Only null has a type that is never allocated, wherever it is named, so an access traps.
;; arguments: --abstract-type-refining --print
(module
  (type $ghost (struct (field i32)))
  (type $holder (struct (field (mut (ref null $ghost)))))
  (tag $tag)
  (table $table 1 (ref null $ghost))
  (elem $segment (ref null $ghost) (ref.null $ghost))
  (global $holder (ref $holder) (struct.new $holder (ref.null $ghost)))
  (func $find (param $any anyref) (result (ref null $ghost))
    (local $number i32) (local $ghost (ref null $ghost))
    (block $caught
      (drop (try_table (result (ref null $ghost)) (catch $tag $caught) (local.get $ghost))))
    (drop (br_on_cast 0 anyref (ref $ghost) (local.get $any)))
    (struct.get $holder 0 (global.get $holder)))
  (func (export "run") (result i32) (struct.get $ghost 0 (call $find (global.get $holder)))))
;; expected:
;; (module
;;   (type $holder (struct (field (mut nullref))))
;;   (type (;1;) (func))
;;   (type (;2;) (func (param anyref) (result nullref)))
;;   (type (;3;) (func (result i32)))
;;   (table $table 1 nullref)
;;   (tag $tag)
;;   (global $holder (ref $holder) (struct.new $holder (ref.null none)))
;;   (export "run" (func 1))
;;   (elem $segment nullref (ref.null none))
;;   (func $find (param $any anyref) (result nullref)
;;     (local $number i32)
;;     (local $ghost nullref)
;;     (block $caught
;;       (drop
;;         (try_table (result nullref) (catch $tag $caught)
;;           (local.get $ghost))))
;;     (drop (br_on_cast 0 anyref (ref none) (local.get $any)))
;;     (struct.get $holder 0 (global.get $holder)))
;;   (func (;1;) (result i32)
;;     (call $find (global.get $holder))
;;     (unreachable)))
