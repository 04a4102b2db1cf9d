;; A segment below the base has no place in the file.
;; arguments: --separate-data-segments=unwritten.mem --pass-arg=separate-data-segments-global-base@1024
(module (memory 1) (data (i32.const 1023) "a"))
;; expected error:
;; <input>: error: separate-data-segments: data segment 0 is not within 4 GiB above the base
