;; Even in a closed world an import writes to an array whose type it names, as string builtins do.
;; arguments: -cw --print-possible-contents
(module
  (type $text (array (mut i16)))
  (type $own (array (mut i8)))
  (import "env" "fill" (func $fill (param (ref $text) anyref)))
  (func $run (export "run")
    (call $fill (array.new_default $text (i32.const 1)) (array.new_default $own (i32.const 1)))))
;; expected:
;; type $text
;;   field 0: many
;; type $own
;;   field 0: literal i32 0
;; type 2
;;   parameter 0: none
;;   parameter 1: none
;; type 3
;; function $fill
;;   parameter 0: cone $text depth 0
;;   parameter 1: cone $own depth 0
;; function $run
