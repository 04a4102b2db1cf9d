;; A mask goes if the bits that it clears are known to be zero.
;; arguments: --optimize-instructions --print
(module
  (memory (export "memory") 1)
  (func $byte (export "byte") (param $p i32) (result i32) (i32.and (i32.load8_u (local.get $p)) (i32.const 255)))
  (func $shifted (export "shifted") (param $x i32) (result i32)
    (i32.and (i32.shr_u (local.get $x) (i32.const 28)) (i32.const 15)))
  (func $one_bit_more (export "one_bit_more") (param $x i32) (result i32)
    (i32.and (i32.shr_u (local.get $x) (i32.const 27)) (i32.const 15))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "byte" (func $byte))
;;   (export "shifted" (func $shifted))
;;   (export "one_bit_more" (func $one_bit_more))
;;   (func $byte (param $p i32) (result i32)
;;     (i32.load8_u (local.get $p)))
;;   (func $shifted (param $x i32) (result i32)
;;     (i32.shr_u (local.get $x) (i32.const 28)))
;;   (func $one_bit_more (param $x i32) (result i32)
;;     (i32.and (i32.shr_u (local.get $x) (i32.const 27)) (i32.const 15))))
