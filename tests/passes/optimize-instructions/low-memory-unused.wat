;; With the promise, an added constant joins the offset if the total is under 1024 and it is not
;; negative.
;; arguments: --optimize-instructions --low-memory-unused --print
(module
  (memory (export "memory") 1)
  (func $joined (param $p i32) (result i32)
    (i32.load offset=1000 (i32.add (local.get $p) (i32.const 23))))
  (func $too_far (param $p i32) (result i32)
    (i32.load offset=1000 (i32.add (local.get $p) (i32.const 24))))
  (func $negative (param $p i32) (result i32)
    (i32.load offset=16 (i32.add (local.get $p) (i32.const -8)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32) (result i32)))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (func $joined (param $p i32) (result i32)
;;     (i32.load offset=1023 (local.get $p)))
;;   (func $too_far (param $p i32) (result i32)
;;     (i32.load offset=1000 (i32.add (local.get $p) (i32.const 24))))
;;   (func $negative (param $p i32) (result i32)
;;     (i32.load offset=16 (i32.add (local.get $p) (i32.const -8)))))
