;; An import becomes a definition, which an offset may not read, so the offset gets the value.
;; arguments: --set-globals=base=16,ratio=-1.5,count=0xffffffffff --print
(module
  (import "env" "base" (global $base i32))
  (import "env" "other" (global $other i32))
  (global $ratio f32 (f32.const 0))
  (global $count (mut i64) (i64.const 0))
  (memory 1)
  (data (global.get $base) "a"))
;; expected:
;; (module
;;   (import "env" "other" (global $other i32))
;;   (memory (;0;) 1)
;;   (global $base i32 (i32.const 16))
;;   (global $ratio f32 (f32.const -1.5))
;;   (global $count (mut i64) (i64.const 1099511627775))
;;   (data (;0;) (i32.const 16) "a"))
;; fuzz-exec: nothing compared, since set-globals changes behaviour
