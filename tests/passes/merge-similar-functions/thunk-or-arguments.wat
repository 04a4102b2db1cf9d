;; An export stays, as a thunk. The caller of $private passes the constant itself.
;; $near differs in an instruction.
;; arguments: --merge-similar-functions --print
(module
  (func $public (export "public") (param $x f64) (result f64) (local $t f64)
    (local.set $t (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 1)))
  (func $private (param $x f64) (result f64) (local $t f64)
    (local.set $t (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (f64.add (f64.mul (local.get $t) (local.get $t)) (f64.const 2)))
  (func $near (export "near") (param $x f64) (result f64) (local $t f64)
    (local.set $t (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))
    (f64.sub (f64.mul (local.get $t) (local.get $t)) (f64.const 3)))
  (func $run (export "run") (result f64)
    (call $private (call $public (f64.const 4)))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (type (;1;) (func (result f64)))
;;   (type (;2;) (func (param f64 f64) (result f64)))
;;   (export "public" (func $public))
;;   (export "near" (func $near))
;;   (export "run" (func $run))
;;   (func $public (param $x f64) (result f64)
;;     (call $public.merged (local.get $x) (f64.const 1)))
;;   (func $near (param $x f64) (result f64)
;;     (local $t f64)
;;     (local.set $t
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))
;;     (f64.sub (f64.mul (local.get $t) (local.get $t)) (f64.const 3)))
;;   (func $run (result f64)
;;     (call $public.merged (call $public (f64.const 4)) (f64.const 2)))
;;   (func $public.merged (param f64 f64) (result f64)
;;     (local f64)
;;     (local.set 2
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9)))
;;     (f64.add (f64.mul (local.get 2) (local.get 2)) (local.get 1))))
