;; The start function closes a cycle.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (type $node (struct (field $next (mut (ref null $node))) (field $previous (ref null $node))))
  (global $ring (mut (ref null $node)) (ref.null none))
  (func (export "init") (local $first (ref $node))
    (local.set $first (struct.new_default $node))
    (global.set $ring (struct.new $node (local.get $first) (local.get $first)))
    (struct.set $node $next (local.get $first) (global.get $ring)))
  (func $is_ring (export "is_ring") (result i32)
    (ref.eq (global.get $ring) (struct.get $node $next (struct.get $node $next (global.get $ring))))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (type $node (struct (field $next (mut (ref null $node))) (field $previous (ref null $node))))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result i32)))
;;   (global (;0;) (ref $node) (struct.new $node (ref.null none) (ref.null none)))
;;   (global (;1;) (ref $node) (struct.new $node (global.get 0) (global.get 0)))
;;   (global $ring (mut (ref null $node)) (global.get 1))
;;   (export "is_ring" (func $is_ring))
;;   (start 1)
;;   (func $is_ring (result i32)
;;     (ref.eq (global.get $ring) (struct.get $node $next (struct.get $node $next (global.get $ring)))))
;;   (func (;1;)
;;     (struct.set $node $next (global.get 0) (global.get 1))))
