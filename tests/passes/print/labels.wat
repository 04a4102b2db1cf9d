;; A label keeps its name, gets one only if it is a target, and gives its depth where it is shadowed.
;; arguments: --print
(module
  (func (param i32)
    block $twice
      block $twice
        block
          loop
            (br_table 0 2 3 4 (local.get 0))
          end
        end
      end $twice
      (br $twice)
    end
    (block (@name "not an identifier") (br 0))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (func (;0;) (param i32)
;;     (block $twice
;;       (block $twice
;;         (block
;;           (loop $loop3
;;             (br_table $loop3 $twice 3 4 (local.get 0)))))
;;       (br $twice))
;;     (block $block4 (@name "not an identifier")
;;       (br $block4))))
