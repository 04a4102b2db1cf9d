;; One global for each object: in a global, a table, an externref and a local alike.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (type $box (struct (field (mut i8)) (field (mut anyref))))
  (import "env" "log" (func $log (param i32)))
  (global $first (ref $box) (struct.new_default $box))
  (global $opaque (mut externref) (ref.null extern))
  (table $table 1 eqref)
  (func $init (export "init") (local $second (ref $box))
    (local.set $second (struct.new $box (i32.const 0x1ff) (ref.i31 (i32.const -2))))
    (struct.set $box 1 (global.get $first) (local.get $second))
    (global.set $opaque (extern.convert_any (local.get $second)))
    (table.set $table (i32.const 0) (local.get $second))
    (call $log (ref.eq (local.get $second) (table.get $table (i32.const 0)))))
  (func $same (export "same") (result i32)
    (ref.eq (ref.cast eqref (any.convert_extern (global.get $opaque)))
            (ref.cast eqref (struct.get $box 1 (global.get $first))))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type $box (struct (field (mut i8)) (field (mut anyref))))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func))
;;   (type (;3;) (func (result i32)))
;;   (import "env" "log" (func $log (param i32)))
;;   (table $table 1 eqref)
;;   (global (;0;) (ref $box) (struct.new $box (i32.const -1) (ref.i31 (i32.const -2))))
;;   (global $first (ref $box) (struct.new $box (i32.const 0) (global.get 0)))
;;   (global $opaque (mut externref) (extern.convert_any (global.get 0)))
;;   (export "init" (func $init.rest))
;;   (export "same" (func $same))
;;   (elem (;0;) (i32.const 0) eqref (global.get 0))
;;   (func $same (result i32)
;;     (ref.eq
;;       (ref.cast eqref (any.convert_extern (global.get $opaque)))
;;       (ref.cast eqref (struct.get $box 1 (global.get $first)))))
;;   (func $init.rest
;;     (local $second (ref $box))
;;     (local.set $second (global.get 0))
;;     (call $log (ref.eq (local.get $second) (table.get (i32.const 0))))))
