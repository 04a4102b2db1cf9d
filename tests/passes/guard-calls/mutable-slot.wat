;; A method that may be replaced in its vtable gets no guard.
;; arguments: --guard-calls --print
(module
  (rec
    (type $speak (func (param (ref $pet)) (result i32)))
    (type $vtable (struct (field (mut (ref $speak)))))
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
  (func (export "swap") (global.set $pet (struct.new $pet (global.get $others) (ref.null $pet)))))
;; expected:
;; (module
;;   (rec
;;     (type $speak (func (param (ref $pet)) (result i32)))
;;     (type $vtable (struct (field (mut (ref $speak)))))
;;     (type $pet (sub (struct (field (ref $vtable)) (field (mut (ref null $pet))))))
;;     (type $cat (sub $pet (struct (field (ref $vtable)) (field (mut (ref null $pet)))))))
;;   (type (;4;) (func (result i32)))
;;   (type (;5;) (func))
;;   (global $cats (ref $vtable) (struct.new $vtable (ref.func $meow)))
;;   (global $others (ref $vtable) (struct.new $vtable (ref.func $growl)))
;;   (global $pet (mut (ref $pet)) (struct.new $cat (global.get $cats) (ref.null $pet)))
;;   (export "same" (func 2))
;;   (export "swap" (func 3))
;;   (func $meow (type $speak) (param (ref $pet)) (result i32)
;;     (i32.const 3))
;;   (func $growl (type $speak) (param (ref $pet)) (result i32)
;;     (i32.const 5))
;;   (func (;2;) (result i32)
;;     (local $p (ref $pet))
;;     (local $i i32)
;;     (local.set $p (global.get $pet))
;;     (loop $outer
;;       (loop $turn
;;         (local.set $i
;;           (i32.add
;;             (local.get $i)
;;             (call_ref $speak
;;               (local.get $p)
;;               (struct.get $vtable 0 (struct.get $pet 0 (local.get $p))))))
;;         (br_if $turn (i32.lt_u (local.get $i) (i32.const 9))))
;;       (br_if $outer (i32.lt_u (local.get $i) (i32.const 20))))
;;     (local.get $i))
;;   (func (;3;)
;;     (global.set $pet (struct.new $pet (global.get $others) (ref.null $pet)))))
