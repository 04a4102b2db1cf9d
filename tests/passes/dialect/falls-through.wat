;; A block that a branch leaves gives no value.
;; arguments: 
(module (func (result i32) (block (br 0))))
;; expected error:
;; <input>:3:42: error: in function 0: type mismatch: end expects i32 but found nothing
;; (module (func (result i32) (block (br 0))))
;;                                          ^
