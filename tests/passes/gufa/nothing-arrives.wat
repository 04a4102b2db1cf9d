;; Where nothing arrives the code is unreachable, yet its operands still run.
;; arguments: -cw --gufa-optimizing --remove-unused-module-elements -g --print
(module
  (type $a (struct))
  (type $b (struct (field i32)))
  (import "env" "log" (func $log (param i32)))
  (func $make (result anyref) (call $log (i32.const 1)) (struct.new $a))
  (func $run (export "run")
    (call $log (struct.get $b 0 (ref.cast (ref $b) (call $make))))
    (call $log (i32.const 2))))
;; expected:
;; (module
;;   (type $a (struct))
;;   (type (;1;) (func (param i32)))
;;   (type (;2;) (func (result anyref)))
;;   (type (;3;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (export "run" (func $run))
;;   (func $make (result anyref)
;;     (call $log (i32.const 1))
;;     (struct.new $a))
;;   (func $run
;;     (call $make)
;;     (unreachable)))
