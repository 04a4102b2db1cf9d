;; A segment that code names stays, empty. It stays active too, since the module lacks bulk memory.
;; arguments: --remove-memory-init --print
(module
  (type $bytes (array i8))
  (memory 1)
  (data (i32.const 16) "ab")
  (func (export "run") (result i32) (array.len (array.new_data $bytes 0 (i32.const 0) (i32.const 0)))))
;; expected:
;; (module
;;   (type $bytes (array i8))
;;   (type (;1;) (func (result i32)))
;;   (memory (;0;) 1)
;;   (export "run" (func 0))
;;   (func (;0;) (result i32)
;;     (array.len (array.new_data $bytes 0 (i32.const 0) (i32.const 0))))
;;   (data (;0;) (i32.const 0) ""))
;; fuzz-exec: nothing compared, since remove-memory-init changes behaviour
