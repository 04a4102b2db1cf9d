;; An identifier that nothing binds.
;; arguments:
(module
  (func (param $x i32) (drop (local.get $y))))
;; expected error:
;; <input>:4:41: error: unknown local '$y'
;;   (func (param $x i32) (drop (local.get $y))))
;;                                         ^
