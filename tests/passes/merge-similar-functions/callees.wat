;; In a module that uses GC, the callee may differ.
;; arguments: --merge-similar-functions --print
(module
  (global (export "i") i31ref (ref.i31 (i32.const 0)))
  (func $neg (param f64) (result f64) (f64.neg (local.get 0)))
  (func $abs (param f64) (result f64) (f64.abs (local.get 0)))
  (func $with_neg (export "neg") (param $x f64) (result f64)
    (call $neg (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9))))
  (func $with_abs (export "abs") (param $x f64) (result f64)
    (call $abs (f64.sub (f64.div (f64.add (f64.mul (local.get $x) (f64.const 3)) (f64.const 5)) (f64.const 7)) (f64.const 9)))))
;; expected:
;; (module
;;   (type (;0;) (func (param f64) (result f64)))
;;   (type (;1;) (func (param f64 (ref 0)) (result f64)))
;;   (global (;0;) i31ref (ref.i31 (i32.const 0)))
;;   (export "i" (global 0))
;;   (export "neg" (func $with_neg))
;;   (export "abs" (func $with_abs))
;;   (elem (;0;) declare func $neg $abs)
;;   (func $neg (param f64) (result f64)
;;     (f64.neg (local.get 0)))
;;   (func $abs (param f64) (result f64)
;;     (f64.abs (local.get 0)))
;;   (func $with_neg (param $x f64) (result f64)
;;     (call $with_neg.merged (local.get $x) (ref.func $neg)))
;;   (func $with_abs (param $x f64) (result f64)
;;     (call $with_neg.merged (local.get $x) (ref.func $abs)))
;;   (func $with_neg.merged (param f64 (ref 0)) (result f64)
;;     (call_ref 0
;;       (f64.sub
;;         (f64.div (f64.add (f64.mul (local.get 0) (f64.const 3)) (f64.const 5)) (f64.const 7))
;;         (f64.const 9))
;;       (local.get 1))))
