;; Cases that yield numbers on a line, or small numbers, become arithmetic. Others keep their table.
;; arguments: --simplify-control-flow --print
(module
  (func $line (export "line") (param $x i32) (result i32)
    block block block block block
    (br_table 0 1 2 3 4 (local.get $x))
    end (return (i32.const 10))
    end (return (i32.const 13))
    end (return (i32.const 16))
    end (return (i32.const 19))
    end (i32.const -1))
  (func $small (export "small") (param $x i32) (result i32)
    block block block block block block block
    (br_table 0 1 2 3 4 5 6 (local.get $x))
    end (return (i32.const 31))
    end (return (i32.const 28))
    end (return (i32.const 31))
    end (return (i32.const 30))
    end (return (i32.const 31))
    end (return (i32.const 30))
    end (i32.const -1))
  (func $scattered (export "scattered") (param $x i32) (result i32)
    block block block block block block
    (br_table 0 1 2 3 4 5 (local.get $x))
    end (return (i32.const 7))
    end (return (i32.const 100000))
    end (return (i32.const -90000))
    end (return (i32.const 5))
    end (return (i32.const 123456))
    end (i32.const -1)))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (export "line" (func $line))
;;   (export "small" (func $small))
;;   (export "scattered" (func $scattered))
;;   (func $line (param $x i32) (result i32)
;;     (select
;;       (i32.add (i32.mul (local.get $x) (i32.const 3)) (i32.const 10))
;;       (i32.const -1)
;;       (i32.lt_u (local.get $x) (i32.const 4))))
;;   (func $small (param $x i32) (result i32)
;;     (drop (br_if 0 (i32.const -1) (i32.ge_u (local.get $x) (i32.const 6))))
;;     (i32.add
;;       (i32.and (i32.rotr (i32.const 2995) (i32.shl (local.get $x) (i32.const 1))) (i32.const 3))
;;       (i32.const 28)))
;;   (func $scattered (param $x i32) (result i32)
;;     (block $block0
;;       (block $block1
;;         (block $block2
;;           (block $block3
;;             (block $block4
;;               (block $block5
;;                 (br_table $block5 $block4 $block3 $block2 $block1 $block0 (local.get $x)))
;;               (return (i32.const 7)))
;;             (return (i32.const 100000)))
;;           (return (i32.const -90000)))
;;         (return (i32.const 5)))
;;       (return (i32.const 123456)))
;;     (i32.const -1)))
