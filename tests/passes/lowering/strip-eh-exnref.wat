;; No type of the feature is left either.
;; arguments: --strip-eh --print --print-features
(module
  (global $last (mut exnref) (ref.null exn))
  (func $again (param exnref) (throw_ref (local.get 0)))
  (func $f (export "f") (local $caught exnref)
    (local.set $caught
      (block $handler (result exnref)
        (try_table (catch_all_ref $handler) (call $again (global.get $last)))
        (return)))))
;; expected:
;; (module
;;   (type (;0;) (func (param externref)))
;;   (type (;1;) (func))
;;   (global $last (mut externref) (ref.null extern))
;;   (export "f" (func $f))
;;   (func $again (param externref)
;;     (local.get 0)
;;     (unreachable))
;;   (func $f
;;     (local $caught externref)
;;     (local.set $caught
;;       (block (result externref)
;;         (block
;;           (call $again (global.get $last)))
;;         (return)))))
;; --enable-reference-types
;; fuzz-exec: nothing compared, since strip-eh changes behaviour
