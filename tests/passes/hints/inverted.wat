;; A branch hint follows its branch, and flips when the condition does.
;; arguments: -O2 --print
(module
  (import "m" "rare" (func $rare))
  (import "m" "usual" (func $usual))
  (func (export "skip") (param $x i32)
    (block $done
      (@metadata.code.branch_hint "\01") (br_if $done (i32.eqz (local.get $x)))
      (call $rare))
    (call $usual))
  (func (export "arms") (param $x i32)
    (@metadata.code.branch_hint "\01")
    (if (i32.lt_s (local.get $x) (i32.const 5))
      (then)
      (else (call $rare)))
    (call $usual)))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (type (;1;) (func (param i32)))
;;   (import "m" "rare" (func $rare))
;;   (import "m" "usual" (func $usual))
;;   (export "skip" (func 2))
;;   (export "arms" (func 3))
;;   (func (;2;) (param $x i32)
;;     (@metadata.code.branch_hint "\00") (if (local.get $x)
;;       (then
;;         (call $rare)))
;;     (call $usual))
;;   (func (;3;) (param $x i32)
;;     (@metadata.code.branch_hint "\00") (if (i32.ge_s (local.get $x) (i32.const 5))
;;       (then
;;         (call $rare)))
;;     (call $usual)))
