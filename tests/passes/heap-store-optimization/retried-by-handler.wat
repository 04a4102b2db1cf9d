;; A catch clause that names a loop makes the body of its `try` part of that loop, so the object must
;; be made before it. Without the clause, the store folds.
;; arguments: --heap-store-optimization --print
(module
  (type $counter (struct (field $seen (mut i32)) (field $count (mut i32))))
  (tag $retry)
  (func $retried (export "retried") (result i32) (local $c (ref $counter))
    (local.set $c (struct.new $counter (i32.const 0) (i32.const 0)))
    (loop $again (result i32)
      (try_table (result i32) (catch_all $again)
        (struct.set $counter $seen (local.get $c) (i32.const 1))
        (struct.set $counter $count (local.get $c)
          (i32.add (struct.get $counter $count (local.get $c)) (i32.const 1)))
        (if (i32.lt_u (struct.get $counter $count (local.get $c)) (i32.const 4)) (then (throw $retry)))
        (struct.get $counter $count (local.get $c)))))
  (func $once (export "once") (result i32) (local $c (ref $counter))
    (local.set $c (struct.new $counter (i32.const 0) (i32.const 0)))
    (try_table (result i32)
      (struct.set $counter $seen (local.get $c) (i32.const 1))
      (struct.get $counter $seen (local.get $c)))))
;; expected:
;; (module
;;   (type $counter (struct (field $seen (mut i32)) (field $count (mut i32))))
;;   (type (;1;) (func))
;;   (type (;2;) (func (result i32)))
;;   (tag $retry)
;;   (export "retried" (func $retried))
;;   (export "once" (func $once))
;;   (func $retried (result i32)
;;     (local i32 (ref null $counter))
;;     (local.set 1 (struct.new $counter (i32.const 0) (i32.const 0)))
;;     (loop $loop0
;;       (try_table (catch_all $loop0)
;;         (struct.set $counter $seen (local.get 1) (i32.const 1))
;;         (struct.set $counter $count
;;           (local.get 1)
;;           (i32.add (struct.get $counter $count (local.get 1)) (i32.const 1)))
;;         (if (i32.lt_u (struct.get $counter $count (local.get 1)) (i32.const 4))
;;           (then
;;             (throw $retry)))
;;         (local.set 0 (struct.get $counter $count (local.get 1)))))
;;     (local.get 0))
;;   (func $once (result i32)
;;     (local i32)
;;     (try_table
;;       (local.set 0 (struct.get $counter $seen (struct.new $counter (i32.const 1) (i32.const 0)))))
;;     (local.get 0)))
