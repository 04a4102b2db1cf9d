;; Assembled to nothing, this `pop` would swap the operands.
;; arguments: 
(module (tag $e (param i32))
  (func (try (do) (catch $e (drop (i32.sub (i32.const 1) (pop i32)))))))
;; expected error:
;; <input>:4:59: error: 'pop' must be the first instruction to run in a 'catch'
;;   (func (try (do) (catch $e (drop (i32.sub (i32.const 1) (pop i32)))))))
;;                                                           ^
