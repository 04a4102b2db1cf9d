;; A pair that repeats another goes whole, and is not left naming the other's descriptor.
;; arguments: --fold-headers --print
(module
  (rec (type $a (descriptor $a.class) (struct)) (type $a.class (describes $a) (struct)))
  (rec (type $b (descriptor $b.class) (struct)) (type $b.class (describes $b) (struct)))
  (func (export "run") (result anyref) (struct.new_desc $b (struct.new $a.class))))
;; expected:
;; (module
;;   (rec
;;     (type $a (descriptor $a.class) (struct))
;;     (type $a.class (describes $a) (struct)))
;;   (type (;2;) (func (result anyref)))
;;   (export "run" (func 0))
;;   (func (;0;) (result anyref)
;;     (struct.new_desc $a (struct.new $a.class))))
