;; The initialization on first use stays in the callee, whose result is then the call's.
;; arguments: --inline-hot-calls --print
(module
  (type $box (struct (field i32) (field i32) (field i32)))
  (global $box (mut (ref null $box)) (ref.null $box))
  (func $get (export "get") (param $x i32) (result i32)
    (if (ref.is_null (global.get $box))
      (then (global.set $box (struct.new $box (local.get $x) (i32.mul (local.get $x) (local.get $x)) (i32.clz (local.get $x))))))
    (struct.get $box 1 (global.get $box)))
  (func (export "loop") (result i32) (local $i i32)
    (loop $turn
      (br_if $turn (i32.lt_u (local.tee $i (i32.add (local.get $i) (call $get (i32.const 2)))) (i32.const 9))))
    (local.get $i)))
;; expected:
;; (module
;;   (type $box (struct (field i32) (field i32) (field i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func (result i32)))
;;   (global $box (mut (ref null $box)) (ref.null $box))
;;   (export "get" (func $get))
;;   (export "loop" (func 1))
;;   (func $get (param $x i32) (result i32)
;;     (if (ref.is_null (global.get $box))
;;       (then
;;         (global.set $box
;;           (struct.new $box
;;             (local.get $x)
;;             (i32.mul (local.get $x) (local.get $x))
;;             (i32.clz (local.get $x))))))
;;     (struct.get $box 1 (global.get $box)))
;;   (func (;1;) (result i32)
;;     (local i32)
;;     (loop $loop0
;;       (br_if $loop0
;;         (i32.lt_u
;;           (local.tee 0
;;             (i32.add
;;               (local.get 0)
;;               (if (result i32) (ref.is_null (global.get $box))
;;                 (then
;;                   (call $get (i32.const 2)))
;;                 (else
;;                   (struct.get $box 1 (global.get $box))))))
;;           (i32.const 9))))
;;     (local.get 0)))
