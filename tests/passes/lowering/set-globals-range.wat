;; A value must fit its global.
;; arguments: --set-globals=x=4294967296
(module (global $x i32 (i32.const 0)))
;; expected error:
;; <input>: error: set-globals: the value is not a number of the global's type: x=4294967296
