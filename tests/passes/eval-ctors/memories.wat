;; Growth, several memories, a huge offset, and passive segments, dropped or not.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (memory $small (export "small") 1)
  (memory $huge (export "huge") i64 70000)
  (data $dropped "gone")
  (data $live "here")
  (data $active (memory $small) (i32.const 0) "zeroed")
  (func (export "init")
    (drop (memory.grow $small (i32.const 1)))
    (memory.fill $small (i32.const 0) (i32.const 0) (i32.const 6))
    (memory.init $small $dropped (i32.const 70000) (i32.const 0) (i32.const 4))
    (memory.init $huge $live (i64.const 0x100000000) (i32.const 0) (i32.const 4))
    (data.drop $dropped))
  (func $use (export "use") (param $size i32)
    (memory.init $small $live (i32.const 8) (i32.const 0) (i32.and (local.get $size) (i32.const 3)))
    (memory.init $small $dropped (i32.const 0) (i32.const 0) (local.get $size))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (type (;0;) (func (param i32)))
;;   (memory $small 2)
;;   (memory $huge i64 70000)
;;   (export "small" (memory $small))
;;   (export "huge" (memory $huge))
;;   (export "use" (func $use))
;;   (func $use (param $size i32)
;;     (memory.init $live (i32.const 8) (i32.const 0) (i32.and (local.get $size) (i32.const 3)))
;;     (memory.init $dropped (i32.const 0) (i32.const 0) (local.get $size)))
;;   (data $dropped "")
;;   (data $live "here")
;;   (data (;2;) (i32.const 70000) "gone")
;;   (data (;3;) (memory $huge) (i64.const 4294967296) "here"))
