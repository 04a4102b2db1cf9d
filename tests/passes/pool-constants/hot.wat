;; A number stays in a loop and as a divisor, though it has a global.
;; arguments: --pool-constants --print
(module
  (import "host" "take" (func $take (param i64)))
  (func $test (export "test") (param $x i64) (param $again i32)
    (call $take (i64.const 0x123456789abcdef))
    (call $take (i64.const 0x123456789abcdef))
    (call $take (i64.const 0x123456789abcdef))
    (call $take (i64.const 0x123456789abcdef))
    (loop $loop
      (if (local.get $again)
        (then (call $take (i64.const 0x123456789abcdef))))
      (call $take (i64.const 0x123456789abcdef))
      (br_if $loop (local.get $again)))
    (call $take (i64.rem_u (local.get $x) (i64.const 0x123456789abcdef)))
    (call $take (i64.const 0x123456789abcdef))))
;; expected:
;; (module
;;   (type (;0;) (func (param i64)))
;;   (type (;1;) (func (param i64 i32)))
;;   (import "host" "take" (func $take (param i64)))
;;   (global (;0;) i64 (i64.const 81985529216486895))
;;   (export "test" (func $test))
;;   (func $test (param $x i64) (param $again i32)
;;     (call $take (global.get 0))
;;     (call $take (global.get 0))
;;     (call $take (global.get 0))
;;     (call $take (global.get 0))
;;     (loop $loop
;;       (if (local.get $again)
;;         (then
;;           (call $take (i64.const 81985529216486895))))
;;       (call $take (i64.const 81985529216486895))
;;       (br_if $loop (local.get $again)))
;;     (call $take (i64.rem_u (local.get $x) (i64.const 81985529216486895)))
;;     (call $take (global.get 0))))
