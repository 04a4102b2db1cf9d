;; Beside continuations, unused fields, parameters and functions still go. The signature of a
;; continuation stays whole, and its function keeps its body although nothing calls that type.
;; arguments: --closed-world --optimize-slots --remove-unused-module-elements -g --print
(module
  (type $code (func (param i32 i32) (result i32)))
  (type $task (cont $code))
  (type $uncalled (func (param f32)))
  (type $job (struct (field $task (ref $task)) (field $unread (ref $uncalled))))
  (elem declare func $first $never)
  (func $first (type $code) (call $double (local.get 0) (local.get 1)))
  (func $double (param $x i32) (param $unused i32) (result i32)
    (i32.add (local.get $x) (local.get $x)))
  (func $never (type $uncalled) (drop (f32.neg (local.get 0))))
  (func $make (result (ref $job)) (struct.new $job (cont.new $task (ref.func $first)) (ref.func $never)))
  (func (export "run") (param i32) (result i32)
    (resume $task (local.get 0) (i32.const 5) (struct.get $job $task (call $make)))))
;; expected:
;; (module
;;   (type $code (func (param i32 i32) (result i32)))
;;   (type $task (cont $code))
;;   (type $job (struct (field $task (ref $task))))
;;   (type (;3;) (func (result (ref $job))))
;;   (type (;4;) (func (param i32) (result i32)))
;;   (export "run" (func 3))
;;   (elem (;0;) declare func $first)
;;   (func $first (param i32 i32) (result i32)
;;     (call $double (local.get 0)))
;;   (func $double (param $x i32) (result i32)
;;     (i32.add (local.get $x) (local.get $x)))
;;   (func $make (result (ref $job))
;;     (struct.new $job (cont.new $task (ref.func $first))))
;;   (func (;3;) (param i32) (result i32)
;;     (resume $task (local.get 0) (i32.const 5) (struct.get $job $task (call $make)))))
