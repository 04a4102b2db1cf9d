;; Defaults, segments, copies and fills all count as writers.
;; arguments: -cw --print-possible-contents
(module
  (type $from_data (array (mut i8)))
  (type $from_elements (array (mut funcref)))
  (type $copied (array (mut i32)))
  (type $source (array i32))
  (type $filled (array (mut i64)))
  (type $unchanged (array (mut i16)))
  (data $bytes "a")
  (elem $functions func $run)
  (func $run (export "run")
    (array.init_data $from_data $bytes
      (array.new_default $from_data (i32.const 1)) (i32.const 0) (i32.const 0) (i32.const 1))
    (drop (array.new_elem $from_elements $functions (i32.const 0) (i32.const 1)))
    (array.copy $copied $source (array.new_default $copied (i32.const 1)) (i32.const 0)
      (array.new_fixed $source 1 (i32.const 7)) (i32.const 0) (i32.const 1))
    (array.fill $filled
      (array.new_default $filled (i32.const 1)) (i32.const 0) (i64.const 1) (i32.const 1))
    (array.set $unchanged
      (array.new_default $unchanged (i32.const 1)) (i32.const 0) (i32.const 0x10000))))
;; expected:
;; type $from_data
;;   field 0: many
;; type $from_elements
;;   field 0: literal function $run
;; type $copied
;;   field 0: many
;; type $source
;;   field 0: literal i32 7
;; type $filled
;;   field 0: many
;; type $unchanged
;;   field 0: literal i32 0
;; type 6
;; function $run
