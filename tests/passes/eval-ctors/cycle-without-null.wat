;; A field that cannot be null holds its first value until the cycle is closed.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (type $links (array (mut (ref eq))))
  (type $empty (struct))
  (global $self (mut (ref null $links)) (ref.null none))
  (func (export "init")
    (global.set $self (array.new $links (struct.new $empty) (i32.const 2)))
    (array.fill $links (global.get $self) (i32.const 0) (ref.as_non_null (global.get $self)) (i32.const 2)))
  (func $is_self (export "is_self") (result i32)
    (ref.eq (global.get $self) (array.get $links (global.get $self) (i32.const 1)))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (type $links (array (mut (ref eq))))
;;   (type $empty (struct))
;;   (type (;2;) (func))
;;   (type (;3;) (func (result i32)))
;;   (global (;0;) (ref $empty) (struct.new $empty))
;;   (global (;1;) (ref $links) (array.new $links (global.get 0) (i32.const 2)))
;;   (global $self (mut (ref null $links)) (global.get 1))
;;   (export "is_self" (func $is_self))
;;   (start 1)
;;   (func $is_self (result i32)
;;     (ref.eq (global.get $self) (array.get $links (global.get $self) (i32.const 1))))
;;   (func (;1;)
;;     (array.set $links (global.get 1) (i32.const 0) (global.get 1))
;;     (array.set $links (global.get 1) (i32.const 1) (global.get 1))))
