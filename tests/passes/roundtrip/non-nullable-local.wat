;; A non-nullable local counts as set only to the end of its block, so one that is set in two arms
;; is made nullable. So is one whose uses accept null, since more values can share it then.
;; arguments: --roundtrip --print
(module
  (type $box (struct (field i32)))
  (func $straight (export "straight") (param $x i32) (result i32) (local $a (ref $box))
    (local.set $a (struct.new $box (local.get $x)))
    (i32.add (struct.get $box 0 (local.get $a)) (struct.get $box 0 (local.get $a))))
  (func $arms (export "arms") (param $x i32) (result i32) (local $a (ref $box)) (local $b (ref $box))
    (if (result (ref $box) (ref $box)) (local.get $x)
      (then (struct.new $box (i32.const 1)) (struct.new $box (i32.const 2)))
      (else (struct.new $box (i32.const 3)) (struct.new $box (i32.const 5))))
    (local.set $a)
    (local.set $b)
    (i32.sub (struct.get $box 0 (local.get $a)) (struct.get $box 0 (local.get $b)))))
;; expected:
;; (module
;;   (type $box (struct (field i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func (result (ref $box) (ref $box))))
;;   (export "straight" (func $straight))
;;   (export "arms" (func $arms))
;;   (func $straight (param $x i32) (result i32)
;;     (local (ref null $box))
;;     (i32.add
;;       (struct.get $box 0 (local.tee 1 (struct.new $box (local.get $x))))
;;       (struct.get $box 0 (local.get 1))))
;;   (func $arms (param $x i32) (result i32)
;;     (local (ref null $box) (ref null $box))
;;     (local.set 1
;;       (if (result (ref $box)) (local.get $x)
;;         (then
;;           (struct.new $box (i32.const 1))
;;           (local.set 2 (struct.new $box (i32.const 2))))
;;         (else
;;           (struct.new $box (i32.const 3))
;;           (local.set 2 (struct.new $box (i32.const 5))))))
;;     (i32.sub (struct.get $box 0 (ref.as_non_null (local.get 2))) (struct.get $box 0 (local.get 1)))))
