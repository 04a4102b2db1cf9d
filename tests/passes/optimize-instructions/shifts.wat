;; A shift reads only the low bits of its count, and two shifts add unless that would wrap.
;; arguments: --optimize-instructions --print
(module
  (func $count (export "count") (param $x i32) (param $n i32) (result i32)
    (i32.shl (local.get $x) (i32.and (local.get $n) (i32.const 31))))
  (func $narrower_count (export "narrower_count") (param $x i32) (param $n i32) (result i32)
    (i32.shl (local.get $x) (i32.and (local.get $n) (i32.const 15))))
  (func $added (export "added") (param $x i32) (result i32)
    (i32.shl (i32.shl (local.get $x) (i32.const 3)) (i32.const 36)))
  (func $all_gone (export "all_gone") (param $x i32) (result i32)
    (i32.shl (i32.shl (local.get $x) (i32.const 20)) (i32.const 20))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (export "count" (func $count))
;;   (export "narrower_count" (func $narrower_count))
;;   (export "added" (func $added))
;;   (export "all_gone" (func $all_gone))
;;   (func $count (param $x i32) (param $n i32) (result i32)
;;     (i32.shl (local.get $x) (local.get $n)))
;;   (func $narrower_count (param $x i32) (param $n i32) (result i32)
;;     (i32.shl (local.get $x) (i32.and (local.get $n) (i32.const 15))))
;;   (func $added (param $x i32) (result i32)
;;     (i32.shl (local.get $x) (i32.const 7)))
;;   (func $all_gone (param $x i32) (result i32)
;;     (i32.const 0)))
