;; A segment that code names stays, empty. The memory stays.
;; arguments: --remove-memory-init --print
(module
  (memory 1)
  (data $active (i32.const 0) "a")
  (data $for_start "b")
  (data $named "c")
  (start $start)
  (func $start (memory.init $for_start (i32.const 0) (i32.const 0) (i32.const 1)))
  (func $f (data.drop $named)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1)
;;   (func $f
;;     (data.drop $named))
;;   (data $named ""))
;; fuzz-exec: nothing compared, since remove-memory-init changes behaviour
