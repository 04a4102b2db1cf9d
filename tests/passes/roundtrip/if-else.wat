;; Two arms that rejoin become an `if` with an `else`, and one arm an `if` alone.
;; arguments: --roundtrip --print
(module
  (import "host" "effect" (func $effect (param i32)))
  (func $both (export "both") (param $x i32)
    (block $done
      (block $other
        (br_if $other (local.get $x))
        (call $effect (i32.const 1))
        (br $done))
      (call $effect (i32.const 2)))
    (call $effect (i32.const 3)))
  (func $one (export "one") (param $x i32)
    (block $done
      (br_if $done (i32.eqz (local.get $x)))
      (call $effect (i32.const 1)))
    (call $effect (i32.const 3))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "host" "effect" (func $effect (param i32)))
;;   (export "both" (func $both))
;;   (export "one" (func $one))
;;   (func $both (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 2)))
;;       (else
;;         (call $effect (i32.const 1))))
;;     (call $effect (i32.const 3)))
;;   (func $one (param $x i32)
;;     (if (local.get $x)
;;       (then
;;         (call $effect (i32.const 1))))
;;     (call $effect (i32.const 3))))
