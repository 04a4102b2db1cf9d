;; A sum joins the offset if an earlier access shows that it cannot wrap.
;; arguments: --value-ranges --print
(module
  (memory 1)
  (func $reached (export "reached") (param $x i32) (result i32)
    (i32.add (i32.load offset=8 (local.get $x)) (i32.load (i32.add (local.get $x) (i32.const 8)))))
  (func $too_far (export "too_far") (param $x i32) (result i32)
    (i32.add (i32.load offset=4 (local.get $x)) (i32.load (i32.add (local.get $x) (i32.const 8)))))
  (func $other_path (export "other_path") (param $x i32) (param $c i32) (result i32)
    (if (local.get $c) (then (drop (i32.load offset=8 (local.get $x))))) (i32.load (i32.add (local.get $x) (i32.const 8)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (type (;1;) (func (param i32 i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "reached" (func $reached))
;;   (export "too_far" (func $too_far))
;;   (export "other_path" (func $other_path))
;;   (func $reached (param $x i32) (result i32)
;;     (i32.add (i32.load offset=8 (local.get $x)) (i32.load offset=8 (local.get $x))))
;;   (func $too_far (param $x i32) (result i32)
;;     (i32.add (i32.load offset=4 (local.get $x)) (i32.load (i32.add (local.get $x) (i32.const 8)))))
;;   (func $other_path (param $x i32) (param $c i32) (result i32)
;;     (if (local.get $c)
;;       (then
;;         (drop (i32.load offset=8 (local.get $x)))))
;;     (i32.load (i32.add (local.get $x) (i32.const 8)))))
