;; What a decided branch skips adds nothing: no value, no object and no callee.
;; arguments: -cw --print-possible-contents
(module
  (type $box (struct (field i32)))
  (global $debug (mut i32) (i32.const 0))
  (func $trace (global.set $debug (i32.const 1)) (drop (struct.new $box (i32.const 2))))
  (func $run (export "run") (result i32)
    (if (global.get $debug) (then (call $trace)))
    (struct.get $box 0 (struct.new $box (i32.const 1)))))
;; expected:
;; type $box
;;   field 0: literal i32 1
;; type 1
;; type 2
;;   result 0: none
;; global $debug: literal i32 0
;; function $trace: never called
;; function $run
;;   result 0: literal i32 1
;;   global.get v2: literal i32 0
;;   struct.get v8: literal i32 1
