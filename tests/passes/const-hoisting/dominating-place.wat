;; Uses in two arms get their constant before the branch.
;; arguments: --const-hoisting --print
(module
  (import "host" "take" (func $take (param i64 i64)))
  (func $test (export "test") (param $x i32)
    (if (local.get $x)
      (then (call $take (i64.const 0x123456789abcdef) (i64.const 0x123456789abcdef)))
      (else (call $take (i64.const 1) (i64.const 0x123456789abcdef))))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64 i64)))
;;   (type (;1;) (func (param i32)))
;;   (import "host" "take" (func $take (param i64 i64)))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (local i64)
;;     (local.set 1 (i64.const 81985529216486895))
;;     (if (local.get $x)
;;       (then
;;         (call $take (local.get 1) (local.get 1)))
;;       (else
;;         (call $take (i64.const 1) (local.get 1))))))
