;; Tools read a segment whose name starts with `__llvm` from the file, so a passive one stays whole.
;; arguments: --memory-packing --print
(module
  (memory (export "memory") 1)
  (data $__llvm_covfun "a\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")
  (data $plain "b\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")
  (func $test (export "test")
    (memory.init $__llvm_covfun (i32.const 0) (i32.const 0) (i32.const 1))
    (memory.init $plain (i32.const 1) (i32.const 0) (i32.const 1))))
;; expected:
;; (module
;;   (type (;0;) (func))
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "test" (func $test))
;;   (func $test
;;     (memory.init $__llvm_covfun (i32.const 0) (i32.const 0) (i32.const 1))
;;     (memory.init $plain (i32.const 1) (i32.const 0) (i32.const 1)))
;;   (data $__llvm_covfun "a\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")
;;   (data $plain "b"))
