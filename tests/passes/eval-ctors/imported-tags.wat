;; Two imported tags may be the same, so which handler runs is not known.
;; arguments: --eval-ctors=init
(module
  (import "env" "a" (tag $a))
  (import "env" "b" (tag $b))
  (func (export "init") (try (do (throw $a)) (catch $b (unreachable)) (catch_all))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: throw of an imported tag
;;   ...stopping
