;; The host could not tell where a later memory starts.
;; arguments: --multi-memory-lowering
(module (memory 1) (memory (export "second") 1))
;; expected error:
;; <input>: error: multi-memory-lowering: only the first memory can be exported
