;; The instruction must know the size of its tuple.
;; arguments: 
(module (func (local $t (tuple i32 i32 i32))
  (drop (tuple.extract 2 1 (local.get $t)))))
;; expected error:
;; <input>:4:10: error: the tuple has 3 values
;;   (drop (tuple.extract 2 1 (local.get $t)))))
;;          ^
