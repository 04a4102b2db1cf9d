;; Code is still checked where it cannot run.
;; arguments:
(module (func (result f32) (unreachable) (i32.eqz (i32.const 1))))
;; expected error:
;; <input>:3:65: error: in function 0: type mismatch: end expects f32 but found i32
;; ...ule (func (result f32) (unreachable) (i32.eqz (i32.const 1))))
;;                                                                ^
