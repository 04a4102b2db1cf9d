;; The text between each pair of bounds becomes zeros, and its exports go. Other data stays.
;; arguments: --post-emscripten --print
(module
  (memory 1)
  (global (export "__start_em_asm") i32 (i32.const 1026))
  (global (export "__stop_em_asm") i32 (i32.const 1029))
  (global (export "__start_em_js") (export "__em_js__log") i32 (i32.const 2048))
  (global (export "__stop_em_js") i32 (i32.const 2050))
  (global (export "__start_em_lib_deps") (export "__em_lib_deps_mine") i32 (i32.const 2050))
  (global (export "__stop_em_lib_deps") i32 (i32.const 2054))
  (global (export "__start_mine") i32 (i32.const 1024))
  (data (i32.const 1024) "<<asm>>")
  (data (i32.const 2048) "jsdeps>>"))
;; expected:
;; (module
;;   (memory (;0;) 1)
;;   (global (;0;) i32 (i32.const 1026))
;;   (global (;1;) i32 (i32.const 1029))
;;   (global (;2;) i32 (i32.const 2048))
;;   (global (;3;) i32 (i32.const 2050))
;;   (global (;4;) i32 (i32.const 2050))
;;   (global (;5;) i32 (i32.const 2054))
;;   (global (;6;) i32 (i32.const 1024))
;;   (export "__start_mine" (global 6))
;;   (data (;0;) (i32.const 1024) "<<\00\00\00>>")
;;   (data (;1;) (i32.const 2048) "\00\00\00\00\00\00>>"))
;; fuzz-exec: nothing compared, since post-emscripten changes behaviour
