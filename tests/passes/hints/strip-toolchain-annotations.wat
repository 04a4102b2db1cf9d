;; The hints for engines stay.
;; arguments: --strip-toolchain-annotations --print
(module
  (@binaryen.js.called) (@binaryen.idempotent) (func $f (param i32)
    (@metadata.code.branch_hint "\01") (if (local.get 0) (then
      (@binaryen.removable.if.unused) (@binaryen.inline "\00") (@metadata.code.inline "\00")
      (call $f (i32.const 0))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (func $f (param i32)
;;     (@metadata.code.branch_hint "\01") (if (local.get 0)
;;       (then
;;         (@metadata.code.inline "\00") (call $f (i32.const 0))))))
