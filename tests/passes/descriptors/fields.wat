;; Unread fields leave a described type and its descriptor. A first field that may be a prototype
;; stays, and so does one that keeps another from becoming that.
;; arguments: --closed-world --optimize-slots -g --print
(module
  (rec
    (type $a (descriptor $a.class) (struct (field $unread i64) (field $read i32)))
    (type $a.class (describes $a) (struct (field $prototype externref) (field $unread i64) (field $read i32)))
    (type $b (descriptor $b.class) (struct))
    (type $b.class (describes $b) (struct (field $filler i32) (field $other externref)))
    (type $c (descriptor $c.class) (struct))
    (type $c.class (describes $c) (struct (field $unread i32))))
  (func $read (param (ref $a)) (param (ref $b)) (result i32 i32 externref)
    (struct.get $a $read (local.get 0))
    (struct.get $a.class $read (ref.get_desc $a (local.get 0)))
    (struct.get $b.class $other (ref.get_desc $b (local.get 1))))
  (func (export "run") (param $x i32) (param $host externref) (result i32 i32 externref anyref)
    (call $read
      (struct.new_desc $a (i64.const 1) (local.get $x)
        (struct.new $a.class (local.get $host) (i64.const 2) (local.get $x)))
      (struct.new_desc $b (struct.new $b.class (local.get $x) (local.get $host))))
    (struct.new_desc $c (struct.new $c.class (local.get $x)))))
;; expected:
;; (module
;;   (rec
;;     (type $a (descriptor $a.class) (struct (field $read i32)))
;;     (type $a.class (describes $a) (struct (field $prototype externref) (field $read i32)))
;;     (type $b (descriptor $b.class) (struct))
;;     (type $b.class (describes $b) (struct (field $filler i32) (field $other externref)))
;;     (type $c (descriptor $c.class) (struct))
;;     (type $c.class (describes $c) (struct)))
;;   (type (;6;) (func (param (ref $a) (ref $b)) (result i32 i32 externref)))
;;   (type (;7;) (func (param i32 externref) (result i32 i32 externref anyref)))
;;   (export "run" (func 1))
;;   (func $read (param (ref $a) (ref $b)) (result i32 i32 externref)
;;     (struct.get $a $read (local.get 0))
;;     (struct.get $a.class $read (ref.get_desc $a (local.get 0)))
;;     (struct.get $b.class $other (ref.get_desc $b (local.get 1))))
;;   (func (;1;) (param $x i32) (param $host externref) (result i32 i32 externref anyref)
;;     (call $read
;;       (struct.new_desc $a (local.get $x) (struct.new $a.class (local.get $host) (local.get $x)))
;;       (struct.new_desc $b (struct.new $b.class (local.get $x) (local.get $host))))
;;     (struct.new_desc $c (struct.new $c.class))))
