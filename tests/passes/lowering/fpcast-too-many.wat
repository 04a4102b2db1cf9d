;; No argument is dropped silently.
;; arguments: --fpcast-emu --pass-arg=max-func-params@1
(module (table funcref (elem $f)) (func $f (param i32 i32)))
;; expected error:
;; <input>: error: fpcast-emu: max-func-params needs to be at least 2
