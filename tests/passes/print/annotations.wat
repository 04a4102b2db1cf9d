;; Names that are no identifiers, branch hints and custom sections survive; unknown annotations go.
;; arguments: --print
(module (@name "a module")
  (@custom "last" "3")
  (@custom "early" (before first) "1" "\00")
  (@unknown (anything "at all)"))
  (func $"std::max(int, int)" (param $"λ" i32)
    (@metadata.code.branch_hint "\01")
    (if (local.get $"\ce\bb")
      (then
        local.get 0
        (@metadata.code.branch_hint "\00") br_if 0)))
  (func $a (@name "twin"))
  (func $b (@name "twin") (call $a) (call $b))
  (@custom "middle" (after func) "2"))
;; expected:
;; (module $a_module (@name "a module")
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (func $std::max_int_int_ (@name "std::max(int, int)") (param $_ (@name "λ") i32)
;;     (@metadata.code.branch_hint "\01") (if $if0 (local.get $_)
;;       (then
;;         (@metadata.code.branch_hint "\00") (br_if $if0 (local.get $_)))))
;;   (func $twin)
;;   (func $twin.2 (@name "twin")
;;     (call $twin)
;;     (call $twin.2))
;;   (@custom "early" (before type) "1\00")
;;   (@custom "middle" (before table) "2")
;;   (@custom "last" "3"))
