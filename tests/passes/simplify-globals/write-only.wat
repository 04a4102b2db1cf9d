;; Writes that nothing reads go, but a load that feeds one may still trap. The host may read an
;; imported global.
;; arguments: --simplify-globals --print
(module
  (import "env" "shared" (global $shared (mut i32)))
  (memory 1)
  (global $unread (mut i32) (i32.const 0))
  (global $counter (mut i32) (i32.const 0))
  (func $test (export "test") (param $x i32)
    (global.set $shared (local.get $x))
    (global.set $unread (local.get $x))
    (global.set $unread (i32.load (local.get $x)))
    (global.set $counter (i32.add (global.get $counter) (i32.const 1)))))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (import "env" "shared" (global $shared (mut i32)))
;;   (memory (;0;) 1)
;;   (global $unread i32 (i32.const 0))
;;   (global $counter i32 (i32.const 0))
;;   (export "test" (func $test))
;;   (func $test (param $x i32)
;;     (global.set $shared (local.get $x))
;;     (drop (i32.load (local.get $x)))
;;     (drop (i32.add (global.get $counter) (i32.const 1)))))
