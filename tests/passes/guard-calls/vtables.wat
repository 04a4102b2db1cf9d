;; There are two kinds of pet, so the guess is tested: before a loop that keeps its receiver, and
;; at the call in one that does not.
;; arguments: --guard-calls --print
(module
  (rec
    (type $speak (func (param (ref $pet)) (result i32)))
    (type $vtable (struct (field (ref $speak))))
    (type $pet (sub (struct (field (ref $vtable)) (field (mut (ref null $pet))))))
    (type $cat (sub $pet (struct (field (ref $vtable)) (field (mut (ref null $pet)))))))
  (global $cats (ref $vtable) (struct.new $vtable (ref.func $meow)))
  (global $others (ref $vtable) (struct.new $vtable (ref.func $growl)))
  (global $pet (mut (ref $pet)) (struct.new $cat (global.get $cats) (ref.null $pet)))
  (func $meow (type $speak) (i32.const 3))
  (func $growl (type $speak) (i32.const 5))
  (func (export "same") (result i32) (local $p (ref $pet)) (local $i i32)
    (local.set $p (global.get $pet))
    (loop $outer (loop $turn
      (local.set $i (i32.add (local.get $i)
        (call_ref $speak (local.get $p) (struct.get $vtable 0 (struct.get $pet 0 (local.get $p))))))
      (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
      (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
    (local.get $i))
  (func (export "changing") (result i32) (local $p (ref $pet)) (local $i i32)
    (local.set $p (global.get $pet))
    (loop $outer (loop $turn
      (local.set $p (global.get $pet))
      (local.set $i (i32.add (local.get $i)
        (call_ref $speak (local.get $p) (struct.get $vtable 0 (struct.get $pet 0 (local.get $p))))))
      (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
      (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
    (local.get $i))
  (func (export "swap") (global.set $pet (struct.new $pet (global.get $others) (ref.null $pet)))))
;; expected:
;; (module
;;   (rec
;;     (type $speak (func (param (ref $pet)) (result i32)))
;;     (type $vtable (struct (field (ref $speak))))
;;     (type $pet (sub (struct (field (ref $vtable)) (field (mut (ref null $pet))))))
;;     (type $cat (sub $pet (struct (field (ref $vtable)) (field (mut (ref null $pet)))))))
;;   (type (;4;) (func (result i32)))
;;   (type (;5;) (func))
;;   (global $cats (ref $vtable) (struct.new $vtable (ref.func $meow)))
;;   (global $others (ref $vtable) (struct.new $vtable (ref.func $growl)))
;;   (global $pet (mut (ref $pet)) (struct.new $cat (global.get $cats) (ref.null $pet)))
;;   (export "same" (func 2))
;;   (export "changing" (func 3))
;;   (export "swap" (func 4))
;;   (func $meow (type $speak) (param (ref $pet)) (result i32)
;;     (i32.const 3))
;;   (func $growl (type $speak) (param (ref $pet)) (result i32)
;;     (i32.const 5))
;;   (func (;2;) (result i32)
;;     (local i32 (ref $pet))
;;     (local.set 1 (global.get $pet))
;;     (loop $loop0 (result i32)
;;       (if (ref.eq (struct.get $pet 0 (local.get 1)) (global.get $others))
;;         (then
;;           (loop $loop2
;;             (br_if $loop2
;;               (i32.lt_u
;;                 (local.tee 0 (i32.add (local.get 0) (call $growl (local.get 1))))
;;                 (i32.const 9)))))
;;         (else
;;           (loop $loop3
;;             (br_if $loop3
;;               (i32.lt_u
;;                 (local.tee 0
;;                   (i32.add
;;                     (local.get 0)
;;                     (call_ref $speak
;;                       (local.get 1)
;;                       (struct.get $vtable 0 (struct.get $pet 0 (local.get 1))))))
;;                 (i32.const 9))))))
;;       (br_if $loop0 (i32.lt_u (local.get 0) (i32.const 20)))
;;       (local.get 0)))
;;   (func (;3;) (result i32)
;;     (local i32 (ref $pet) (ref null $vtable))
;;     (loop $loop0 (result i32)
;;       (loop $loop1
;;         (br_if $loop1
;;           (i32.lt_u
;;             (local.tee 0
;;               (i32.add
;;                 (local.get 0)
;;                 (if (result i32)
;;                   (ref.eq
;;                     (local.tee 2 (struct.get $pet 0 (local.tee 1 (global.get $pet))))
;;                     (global.get $others))
;;                   (then
;;                     (call $growl (local.get 1)))
;;                   (else
;;                     (call_ref $speak (local.get 1) (struct.get $vtable 0 (local.get 2)))))))
;;             (i32.const 9))))
;;       (br_if $loop0 (i32.lt_u (local.get 0) (i32.const 20)))
;;       (local.get 0)))
;;   (func (;4;)
;;     (global.set $pet (struct.new $pet (global.get $others) (ref.null $pet)))))
