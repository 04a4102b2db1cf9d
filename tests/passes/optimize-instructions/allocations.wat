;; Equal allocations are distinct objects, and an unused one goes.
;; arguments: --optimize-instructions --print
(module
  (type $box (struct (field i32)))
  (func $distinct (export "distinct") (result i32)
    (ref.eq (struct.new $box (i32.const 1)) (struct.new $box (i32.const 1))))
  (func $unused (export "unused") (drop (struct.new $box (i32.const 1)))))
;; expected:
;; (module
;;   (type $box (struct (field i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func))
;;   (export "distinct" (func $distinct))
;;   (export "unused" (func $unused))
;;   (func $distinct (result i32)
;;     (i32.const 0))
;;   (func $unused))
