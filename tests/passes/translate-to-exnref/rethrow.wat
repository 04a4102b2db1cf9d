;; Only a catch that throws its exception again takes a reference to it.
;; arguments: --translate-to-exnref --print
(module
  (import "env" "work" (func $work))
  (tag $error (param i32))
  (func $main (export "main") (result i32)
    (try $outer (result i32)
      (do
        (call $work)
        (throw $error (i32.const 7)))
      (catch $error)
      (catch_all
        (try
          (do (call $work))
          (catch_all (rethrow $outer)))
        (i32.const 0)))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func (result i32)))
;;   (import "env" "work" (func $work))
;;   (tag $error (param i32))
;;   (export "main" (func $main))
;;   (func $main (result i32)
;;     (block $block0 (result i32)
;;       (block $block1
;;         (block $block2 (result exnref)
;;           (try_table (result exnref) (catch $error $block0) (catch_all_ref $block2)
;;             (call $work)
;;             (throw $error (i32.const 7))))
;;         (block $block4
;;           (try_table (catch_all $block4)
;;             (call $work)
;;             (br $block1)))
;;         (throw_ref))
;;       (i32.const 0))))
