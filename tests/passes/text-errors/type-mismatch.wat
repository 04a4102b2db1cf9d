;; An error of validation points into the text too.
;; arguments:
(module
  (func $negate (result i32)
    (i32.add (i32.const 1) (f32.neg (i32.const 2)))))
;; expected error:
;; <input>:5:29: error: in function 0 (negate): type mismatch: f32.neg expects f32 but found i32
;;     (i32.add (i32.const 1) (f32.neg (i32.const 2)))))
;;                             ^
