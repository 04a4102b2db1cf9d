;; `neg` and `abs` touch only the sign, so they combine, and fold with a NaN's payload intact.
;; arguments: --optimize-instructions --print
(module
  (func $twice (export "twice") (param $x f32) (result f32) (f32.neg (f32.neg (local.get $x))))
  (func $absolute (export "absolute") (param $x f32) (result f32) (f32.abs (f32.neg (local.get $x))))
  (func $payload (export "payload") (result f32) (f32.neg (f32.const nan:0x1234)))
  (func $arithmetic (export "arithmetic") (result f32) (f32.add (f32.const -nan:0x1234) (f32.const 1)))
  (func $minimum (export "minimum") (result f32) (f32.min (f32.const 0) (f32.const -0))))
;; expected:
;; (module
;;   (type (;0;) (func (param f32) (result f32)))
;;   (type (;1;) (func (result f32)))
;;   (export "twice" (func $twice))
;;   (export "absolute" (func $absolute))
;;   (export "payload" (func $payload))
;;   (export "arithmetic" (func $arithmetic))
;;   (export "minimum" (func $minimum))
;;   (func $twice (param $x f32) (result f32)
;;     (local.get $x))
;;   (func $absolute (param $x f32) (result f32)
;;     (f32.abs (local.get $x)))
;;   (func $payload (result f32)
;;     (f32.const -nan:0x1234))
;;   (func $arithmetic (result f32)
;;     (f32.const nan))
;;   (func $minimum (result f32)
;;     (f32.const -0)))
