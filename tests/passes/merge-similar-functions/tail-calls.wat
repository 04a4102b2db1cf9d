;; A loop of tail calls through a thunk must not grow the stack.
;; arguments: --merge-similar-functions --print
(module
  (func $even (export "even") (param $x f64) (result f64)
    (return_call $finish (f64.add (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)) (f64.const 1))))
  (func $odd (export "odd") (param $x f64) (result f64)
    (return_call $finish (f64.add (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)) (f64.const 2))))
  (func $finish (param f64) (result f64) (local.get 0)))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (type (;1;) (func (param f64 f64) (result f64)))
;;   (export "even" (func $even))
;;   (export "odd" (func $odd))
;;   (func $even (param $x f64) (result f64)
;;     (return_call $even.merged (local.get $x) (f64.const 1)))
;;   (func $odd (param $x f64) (result f64)
;;     (return_call $even.merged (local.get $x) (f64.const 2)))
;;   (func $finish (param f64) (result f64)
;;     (local.get 0))
;;   (func $even.merged (param f64 f64) (result f64)
;;     (return_call $finish
;;       (f64.add
;;         (f64.sub
;;           (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;           (f64.const 9))
;;         (local.get 1)))))
