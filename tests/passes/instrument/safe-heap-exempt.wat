;; Start-up code and the search for the break are not checked, nor is what they call.
;; arguments: --safe-heap --print
(module
  (memory 1)
  (start $start)
  (func $start (drop (call $shared)))
  (func $shared (result i32) (i32.load (i32.const 4)))
  (func $break (export "emscripten_get_sbrk_ptr") (result i32) (i32.load (i32.const 8)))
  (func $checked (export "f") (i32.store16 offset=2 (i32.const 16) (call $shared))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (param i32 i32 i32)))
;;   (import "env" "segfault" (func $segfault))
;;   (import "env" "alignfault" (func $alignfault))
;;   (memory (;0;) 1)
;;   (export "emscripten_get_sbrk_ptr" (func $break))
;;   (export "f" (func $checked))
;;   (start $start)
;;   (func $start
;;     (drop (call $shared)))
;;   (func $shared (result i32)
;;     (i32.load (i32.const 4)))
;;   (func $break (result i32)
;;     (i32.load (i32.const 8)))
;;   (func $checked
;;     (call $SAFE_HEAP_i32.store16_2 (i32.const 16) (call $shared) (i32.const 2)))
;;   (func $SAFE_HEAP_i32.store16_2 (param i32 i32 i32)
;;     (if
;;       (i32.or
;;         (i32.or
;;           (i32.or
;;             (i32.lt_u (local.tee 2 (i32.add (local.get 0) (local.get 2))) (local.get 0))
;;             (i32.lt_u (local.get 2) (i32.const 1)))
;;           (i32.lt_u (i32.add (local.get 2) (i32.const 2)) (local.get 2)))
;;         (i32.lt_u (i32.load align=1 (call $break)) (i32.add (local.get 2) (i32.const 2))))
;;       (then
;;         (call $segfault)
;;         (unreachable)))
;;     (if (i32.and (local.get 2) (i32.const 1))
;;       (then
;;         (call $alignfault)))
;;     (i32.store16 (local.get 2) (local.get 1))))
;; fuzz-exec: nothing compared, since safe-heap changes behaviour
