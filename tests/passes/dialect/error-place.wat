;; An error is placed in the text, past what the dialect has rewritten.
;; arguments: 
(module (func (result i32) (local $t (tuple i32 i64))
  (block (return (i32.eqz (tuple.extract 2 1 (local.get $t)))))))
;; expected error:
;; <input>:4:19: error: in function 0: type mismatch: i32.eqz expects i32 but found i64
;;   (block (return (i32.eqz (tuple.extract 2 1 (local.get $t)))))))
;;                   ^
