;; $live is saved and $dead is not. $argument is not either, since $wrapper does not use it after
;; rewinding; but the import gets $handle again. Rewinding enters the loop through its header.
;; $wrapper has one call and nothing live, so it needs no frame.
;; arguments: --asyncify --print
(module
  (import "env" "sleep" (func $sleep (param i32)))
  (import "env" "tick" (func $tick))
  (memory 1)
  (func $wrapper (param i32)
    (call $tick))
  (func $main (param $argument i32) (param $handle i32) (param $live i64) (param $dead i32) (result i64)
    (i32.store (local.get $dead) (i32.const 0))
    (call $wrapper (local.get $argument))
    (loop $again
      (call $sleep (local.get $handle))
      (br_if $again (i32.load (i32.const 0))))
    (local.get $live)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (type (;2;) (func (param i32 i32 i64 i32) (result i64)))
;;   (type (;3;) (func (result i32)))
;;   (type (;4;) (func (param i32 i32)))
;;   (type (;5;) (func (result i64)))
;;   (type (;6;) (func (param i64)))
;;   (import "env" "sleep" (func $sleep (param i32)))
;;   (import "env" "tick" (func $tick))
;;   (memory (;0;) 1)
;;   (global $__asyncify_state (mut i32) (i32.const 0))
;;   (global $__asyncify_data (mut i32) (i32.const 0))
;;   (export "asyncify_start_unwind" (func $asyncify_start_unwind))
;;   (export "asyncify_stop_unwind" (func $asyncify_stop_unwind))
;;   (export "asyncify_start_rewind" (func $asyncify_start_rewind))
;;   (export "asyncify_stop_rewind" (func $asyncify_stop_rewind))
;;   (export "asyncify_get_state" (func $asyncify_get_state))
;;   (func $wrapper (param i32)
;;     (call $tick))
;;   (func $main (param $argument i32) (param $handle i32) (param $live i64) (param $dead i32) (result i64)
;;     (local i32)
;;     (block $block0
;;       (block $block1
;;         (if (global.get $__asyncify_state)
;;           (then
;;             (local.set $live (call $__asyncify_pop_i64))
;;             (local.set $handle (call $__asyncify_pop_i32))
;;             (br_if $block1 (call $__asyncify_pop_i32)))
;;           (else
;;             (i32.store (local.get $dead) (i32.const 0))))
;;         (call $wrapper (local.get $argument))
;;         (br_if $block0 (global.get $__asyncify_state)))
;;       (loop $loop3
;;         (call $sleep (local.get $handle))
;;         (global.get $__asyncify_state)
;;         (local.set 4 (i32.const 1))
;;         (br_if $block0)
;;         (br_if $loop3 (i32.load (i32.const 0))))
;;       (return (local.get $live)))
;;     (call $__asyncify_push_i32_2 (local.get 4) (local.get $handle))
;;     (call $__asyncify_push_i64_1 (local.get $live))
;;     (i64.const 0))
;;   (func $asyncify_start_unwind (param i32)
;;     (global.set $__asyncify_state (i32.const 1))
;;     (global.set $__asyncify_data (local.get 0))
;;     (if
;;       (i32.gt_u
;;         (i32.load (global.get $__asyncify_data))
;;         (i32.load offset=4 (global.get $__asyncify_data)))
;;       (then
;;         (unreachable))))
;;   (func $asyncify_stop_unwind
;;     (global.set $__asyncify_state (i32.const 0))
;;     (if
;;       (i32.gt_u
;;         (i32.load (global.get $__asyncify_data))
;;         (i32.load offset=4 (global.get $__asyncify_data)))
;;       (then
;;         (unreachable))))
;;   (func $asyncify_start_rewind (param i32)
;;     (global.set $__asyncify_state (i32.const 2))
;;     (global.set $__asyncify_data (local.get 0))
;;     (if
;;       (i32.gt_u
;;         (i32.load (global.get $__asyncify_data))
;;         (i32.load offset=4 (global.get $__asyncify_data)))
;;       (then
;;         (unreachable))))
;;   (func $asyncify_stop_rewind
;;     (global.set $__asyncify_state (i32.const 0))
;;     (if
;;       (i32.gt_u
;;         (i32.load (global.get $__asyncify_data))
;;         (i32.load offset=4 (global.get $__asyncify_data)))
;;       (then
;;         (unreachable))))
;;   (func $asyncify_get_state (result i32)
;;     (global.get $__asyncify_state))
;;   (func $__asyncify_pop_i32 (result i32)
;;     (local i32)
;;     (i32.store
;;       (global.get $__asyncify_data)
;;       (local.tee 0 (i32.sub (i32.load (global.get $__asyncify_data)) (i32.const 4))))
;;     (i32.load (local.get 0)))
;;   (func $__asyncify_push_i32_2 (param i32 i32)
;;     (local i32)
;;     (i32.store
;;       (global.get $__asyncify_data)
;;       (i32.add (local.tee 2 (i32.load (global.get $__asyncify_data))) (i32.const 8)))
;;     (i32.store (local.get 2) (local.get 0))
;;     (i32.store offset=4 (local.get 2) (local.get 1)))
;;   (func $__asyncify_pop_i64 (result i64)
;;     (local i32)
;;     (i32.store
;;       (global.get $__asyncify_data)
;;       (local.tee 0 (i32.sub (i32.load (global.get $__asyncify_data)) (i32.const 8))))
;;     (i64.load align=4 (local.get 0)))
;;   (func $__asyncify_push_i64_1 (param i64)
;;     (local i32)
;;     (i32.store
;;       (global.get $__asyncify_data)
;;       (i32.add (local.tee 1 (i32.load (global.get $__asyncify_data))) (i32.const 8)))
;;     (i64.store align=4 (local.get 1) (local.get 0))))
;; fuzz-exec: nothing compared, since asyncify changes behaviour
