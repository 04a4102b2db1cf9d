;; Two locals that change places on each turn of a loop must not overwrite each other.
;; arguments: --roundtrip --print
(module
  (func $test (export "test") (param $a i32) (param $b i32) (result i32) (local $t i32) (local $n i32)
    (loop $again
      (local.set $t (local.get $a))
      (local.set $a (local.get $b))
      (local.set $b (local.get $t))
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 3))))
    (i32.sub (local.get $a) (local.get $b))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32 i32) (result i32)))
;;   (export "test" (func $test))
;;   (func $test (param $a i32) (param $b i32) (result i32)
;;     (local i32)
;;     (loop $loop0
;;       (if (i32.lt_u (local.tee 2 (i32.add (local.get 2) (i32.const 1))) (i32.const 3))
;;         (then
;;           (local.get $b)
;;           (local.set $b (local.get $a))
;;           (local.set $a)
;;           (br $loop0))))
;;     (i32.sub (local.get $b) (local.get $a))))
