;; With threads, the start function says where each segment goes.
;; arguments: --post-emscripten --print
(module
  (memory 1 1 shared)
  (global (export "__start_em_js") i32 (i32.const 2048))
  (global (export "__stop_em_js") i32 (i32.const 2050))
  (func $__wasm_init_memory
    (memory.init $text (i32.const 1024) (i32.const 0) (i32.const 4))
    (memory.init $em_js (i32.const 2048) (i32.const 0) (i32.const 2)))
  (start $__wasm_init_memory)
  (data $text "text")
  (data $em_js "js"))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1 1 shared)
;;   (global (;0;) i32 (i32.const 2048))
;;   (global (;1;) i32 (i32.const 2050))
;;   (start $__wasm_init_memory)
;;   (func $__wasm_init_memory
;;     (memory.init $text (i32.const 1024) (i32.const 0) (i32.const 4))
;;     (memory.init $em_js (i32.const 2048) (i32.const 0) (i32.const 2)))
;;   (data $text "text")
;;   (data $em_js "\00\00"))
;; fuzz-exec: nothing compared, since post-emscripten changes behaviour
