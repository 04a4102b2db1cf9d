;; A cast to a type that is not below its source is a mistake, unless the proposal is announced.
;; arguments: --print
(module
  (func (param structref) (result anyref)
    (br_on_cast 0 structref arrayref (local.get 0))))
;; expected error:
;; <input>:5:6: error: in function 0: type mismatch: a cast to a type that is not below its source; that needs --enable-custom-descriptors
;;     (br_on_cast 0 structref arrayref (local.get 0))))
;;      ^
