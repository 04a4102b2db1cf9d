;; Engines allow a million globals.
;; arguments: --eval-ctors=init
(module
  (type $list (struct (field (ref null $list))))
  (global $list (export "list") (mut (ref null $list)) (ref.null none))
  (func (export "init") (local $i i32)
    (loop $push
      (global.set $list (struct.new $list (global.get $list)))
      (br_if $push (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1000000))))))
;; expected:
;; trying to eval init
;;   ...stopping since could not eval: there are too many objects to keep in globals
;;   ...stopping
;; fuzz-exec: 0 calls agree, 1 inconclusive
