;; A side module keeps what the loader reads. Its addresses count from its base.
;; arguments: --post-emscripten --pass-arg=post-emscripten-side-module --print
(module
  (import "env" "memory" (memory 1))
  (import "env" "__memory_base" (global $base i32))
  (global (export "__start_em_asm") i32 (i32.const 0))
  (global (export "__stop_em_asm") i32 (i32.const 3))
  (global (export "__start_em_js") (export "__em_js__log") i32 (i32.const 3))
  (global (export "__stop_em_js") i32 (i32.const 5))
  (global (export "__start_em_lib_deps") (export "__em_lib_deps_mine") i32 (i32.const 5))
  (global (export "__stop_em_lib_deps") i32 (i32.const 9))
  (data (global.get $base) "asmjsdeps>>"))
;; expected:
;; (module
;;   (import "env" "memory" (memory (;0;) 1))
;;   (import "env" "__memory_base" (global $base i32))
;;   (global (;1;) i32 (i32.const 0))
;;   (global (;2;) i32 (i32.const 3))
;;   (global (;3;) i32 (i32.const 3))
;;   (global (;4;) i32 (i32.const 5))
;;   (global (;5;) i32 (i32.const 5))
;;   (global (;6;) i32 (i32.const 9))
;;   (export "__start_em_asm" (global 1))
;;   (export "__stop_em_asm" (global 2))
;;   (export "__em_js__log" (global 3))
;;   (data (;0;) (global.get $base) "asmjs\00\00\00\00>>"))
;; fuzz-exec: nothing compared, since post-emscripten changes behaviour
