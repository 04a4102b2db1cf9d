;; In a closed world the outside only holds what it gets.
;; arguments: -cw --print-possible-contents
(module
  (type $callback (func (param i64)))
  (type $inner (struct (field (mut i32)) (field i32)))
  (type $outer (struct (field (ref $inner)) (field (ref $callback))))
  (type $hidden (struct (field (mut i64))))
  (import "env" "keep" (func $keep (param externref)))
  (elem declare func $callback)
  (func $callback (type $callback))
  (func $run (export "run") (result i64)
    (call $keep
      (extern.convert_any
        (struct.new $outer (struct.new $inner (i32.const 1) (i32.const 2)) (ref.func $callback))))
    (struct.get $hidden 0 (struct.new $hidden (i64.const 3)))))
;; expected:
;; type $callback
;;   parameter 0: none
;; type $inner
;;   field 0: literal i32 1
;;   field 1: literal i32 2
;; type $outer
;;   field 0: cone $inner depth 0
;;   field 1: literal function $callback
;; type $hidden
;;   field 0: literal i64 3
;; type 4
;;   parameter 0: none
;; type 5
;;   result 0: none
;; function $keep
;;   parameter 0: cone extern depth 1
;; function $callback: never called
;; function $run
;;   result 0: literal i64 3
;;   struct.get v11: literal i64 3
