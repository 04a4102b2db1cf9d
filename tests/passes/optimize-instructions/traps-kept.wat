;; An unused result is no dead code if computing it may trap.
;; arguments: --optimize-instructions --print
(module
  (memory (export "memory") 1)
  (func $test (export "test") (param $x i32) (param $f f32)
    (drop (i32.load (local.get $x)))
    (drop (i32.div_u (i32.const 1) (local.get $x)))
    (drop (i32.trunc_f32_s (local.get $f)))
    (drop (i32.div_u (local.get $x) (i32.const 3)))
    (drop (i32.trunc_sat_f32_s (local.get $f)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 f32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "test" (func $test))
;;   (func $test (param $x i32) (param $f f32)
;;     (drop (i32.load (local.get $x)))
;;     (drop (i32.div_u (i32.const 1) (local.get $x)))
;;     (drop (i32.trunc_f32_s (local.get $f)))))
