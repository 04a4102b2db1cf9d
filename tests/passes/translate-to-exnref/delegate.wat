;; The first exception skips the inner handler, so it is thrown again outside it. The second
;; `delegate` skips nothing. The option runs after the passes.
;; arguments: --emit-exnref -S -o -
(module
  (tag $error)
  (func $main (export "main") (param i32) (result i32)
    (try $outer (result i32)
      (do
        (try $inner (result i32)
          (do
            (try (do (if (local.get 0) (then (throw $error)))) (delegate $outer))
            (try (do (throw $error)) (delegate $inner))
            (i32.const 0))
          (catch_all (i32.const 1))))
      (catch_all (i32.const 2)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (tag $error)
;;   (export "main" (func $main))
;;   (func $main (param i32) (result i32)
;;     (block $block0 (result i32)
;;       (block $block1
;;         (try_table (catch_all $block1)
;;           (block $block3
;;             (throw_ref
;;               (try_table $try_table4 (result exnref) (catch_all $block3)
;;                 (block $block5
;;                   (br $try_table4
;;                     (block $block6 (result exnref)
;;                       (try_table (result exnref) (catch_all_ref $block6)
;;                         (if (local.get 0)
;;                           (then
;;                             (throw $error)))
;;                         (br $block5)))))
;;                 (try_table (result exnref)
;;                   (throw $error)))))
;;           (br $block0 (i32.const 1))))
;;       (i32.const 2))))
;; warning: no passes specified, not doing any work
