;; The outside throws a shared tag with any payload; a caught exception is never null.
;; arguments: --print-possible-contents
(module
  (tag $private (param i32))
  (tag $shared (export "shared") (param i32))
  (func $run (export "run") (param i32) (result exnref)
    (block $caught (result exnref)
      (try_table (catch_all_ref $caught)
        (if (local.get 0) (then (throw $private (i32.const 1))))
        (throw $shared (i32.const 1)))
      (ref.null exn))))
;; expected:
;; type 0
;;   parameter 0: none
;; type 1
;;   parameter 0: none
;;   result 0: none
;; tag $private
;;   payload 0: literal i32 1
;; tag $shared
;;   payload 0: many
;; function $run
;;   parameter 0: many
;;   result 0: cone exn depth 0
;;   value v4: cone exn depth 0
