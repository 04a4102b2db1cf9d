;; Table writes and growth become segments.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (table $table 2 funcref)
  (elem (i32.const 0) $one $one)
  (elem $later func $two)
  (func $one (result i32) (i32.const 1))
  (func $two (result i32) (i32.const 2))
  (func (export "init")
    (table.set $table (i32.const 1) (ref.null func))
    (drop (table.grow $table (ref.null func) (i32.const 2)))
    (table.init $table $later (i32.const 2) (i32.const 0) (i32.const 1))
    (elem.drop $later))
  (func $use (export "use") (param $slot i32) (result i32)
    (call_indirect (result i32) (i32.and (local.get $slot) (i32.const 3)))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (type (;0;) (func (result i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (table $table 4 funcref)
;;   (export "use" (func $use))
;;   (elem (;0;) (i32.const 0) func $one)
;;   (elem (;1;) (i32.const 2) func $two)
;;   (func $one (result i32)
;;     (i32.const 1))
;;   (func $two (result i32)
;;     (i32.const 2))
;;   (func $use (param $slot i32) (result i32)
;;     (call_indirect (result i32) (i32.and (local.get $slot) (i32.const 3)))))
