;; Each kind of answer, with names escaped.
;; arguments: --print-possible-contents
(module
  (import "env" "base" (global $base i32))
  (global $"esc\1b[0m\n" (mut i32) (global.get $base))
  (global $half (mut f32) (f32.const 0.5))
  (global $lanes (mut v128) (v128.const i32x4 1 2 3 4))
  (global $nothing (mut externref) (ref.null extern))
  (global $small (mut anyref) (ref.i31 (i32.const 1)))
  (global $nan (mut f64) (f64.const 0))
  (func $spin (result i64) (loop (br 0)) (i64.const 0))
  (func $unused)
  (func $start (global.set $nan (f64.div (global.get $nan) (f64.const 0))))
  (func $run (export "run") (param i32)
    (if (i32.eq (local.get 0) (i32.const 12345)) (then (drop (call $spin)))))
  (start $start))
;; expected:
;; type 0
;;   result 0: none
;; type 1
;; type 2
;;   parameter 0: none
;; global $base: global $base
;; global $"esc\1b[0m\n": global $base
;; global $half: literal f32 0.5
;; global $lanes: literal v128 0x00000004000000030000000200000001
;; global $nothing: literal null
;; global $small: cone i31 depth 0
;; global $nan: many
;; function $spin
;;   result 0: none
;; function $unused: never called
;; function $start
;; function $run
;;   parameter 0: many
;;   call v6: none
