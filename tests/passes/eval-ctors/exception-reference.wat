;; An exnref cannot be saved, so evaluation stops before there is one.
;; arguments: --eval-ctors=init
(module
  (tag $error)
  (global $last (export "last") (mut exnref) (ref.null exn))
  (func (export "init")
    (global.set $last
      (block $caught (result exnref) (try_table (catch_all_ref $caught) (throw $error)) (unreachable)))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: reference to an exception
;;   ...stopping
