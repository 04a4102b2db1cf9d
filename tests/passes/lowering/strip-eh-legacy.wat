;; A try keeps its label and its body. Handlers go, with the tries inside them.
;; arguments: --strip-eh --print
(module
  (import "env" "tag" (tag $imported))
  (tag $e (export "e") (param i32))
  (func $f (export "f") (param i32) (result i32)
    (try $outer (result i32)
      (do
        (try (do (drop (br_if $outer (i32.const 1) (local.get 0)))) (delegate $outer))
        (throw $e (call $f (i32.const 1))))
      (catch $e (try (do (rethrow $outer)) (catch $imported) (catch_all)))
      (catch_all (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func (param i32) (result i32)))
;;   (export "f" (func $f))
;;   (func $f (param i32) (result i32)
;;     (block $block0 (result i32)
;;       (block
;;         (drop (br_if $block0 (i32.const 1) (local.get 0))))
;;       (call $f (i32.const 1))
;;       (unreachable))))
;; fuzz-exec: nothing compared, since strip-eh changes behaviour
