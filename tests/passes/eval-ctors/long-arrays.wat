;; Arrays too long for array.new_fixed are filled at start-up, by several functions if need be.
;; arguments: --eval-ctors=init --enable-bulk-memory
(module
  (type $numbers (array (mut i16)))
  (type $references (array (mut (ref i31))))
  (global $numbers (ref $numbers) (array.new_default $numbers (i32.const 90000)))
  (global $references (ref $references) (array.new $references (ref.i31 (i32.const 1)) (i32.const 90000)))
  (func (export "init") (local $i i32)
    (loop $fill
      (array.set $numbers (global.get $numbers) (local.get $i) (local.get $i))
      (array.set $references (global.get $references) (local.get $i) (ref.i31 (local.get $i)))
      (br_if $fill (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 90000)))))
  (func (export "digest") (result i32) (local $i i32) (local $sum i32)
    (loop $add
      (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31))
        (i32.add (array.get_s $numbers (global.get $numbers) (local.get $i))
                 (i31.get_u (array.get $references (global.get $references) (local.get $i))))))
      (br_if $add (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 90000))))
    (local.get $sum)))
;; expected:
;; trying to eval init
;;   ...success on init.
