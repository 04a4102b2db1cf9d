;; Active segments that code names stay active, since passive ones need bulk memory. One for a
;; coverage tool stays whole, and the others keep their names.
;; arguments: --eval-ctors=init --disable-bulk-memory --print
(module
  (type $bytes (array i8))
  (type $functions (array funcref))
  (memory (export "memory") 1)
  (table $table (export "table") 2 funcref)
  (data $read (i32.const 8) "read")
  (data $.rodata (i32.const 100) "constant")
  (data $__llvm_prf_cnts (i32.const 200) "\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")
  (elem $taken (i32.const 0) func $use)
  (func (export "init")
    (table.set $table (i32.const 1) (ref.func $use))
    (i32.store8 (i32.const 101) (i32.const 79))
    (i32.store8 (i32.const 204) (i32.const 1))
    (i32.store8 (i32.const 216) (i32.const 33)))
  (func $use (export "use") (param $count i32) (result anyref anyref)
    (array.new_data $bytes $read (i32.const 0) (local.get $count))
    (array.new_elem $functions $taken (i32.const 0) (local.get $count))))
;; expected:
;; trying to eval init
;;   ...success on init.
;; (module
;;   (type $bytes (array i8))
;;   (type $functions (array funcref))
;;   (type (;2;) (func (param i32) (result anyref anyref)))
;;   (table $table 2 funcref)
;;   (memory (;0;) 1)
;;   (export "memory" (memory 0))
;;   (export "table" (table $table))
;;   (export "use" (func $use))
;;   (elem $taken (i32.const 0) func)
;;   (elem (;1;) (i32.const 0) func $use $use)
;;   (func $use (param $count i32) (result anyref anyref)
;;     (array.new_data $bytes $read (i32.const 0) (local.get $count))
;;     (array.new_elem $functions $taken (i32.const 0) (local.get $count)))
;;   (data $.rodata (i32.const 100) "cOnstant")
;;   (data (;1;) (i32.const 216) "!")
;;   (data $read (i32.const 8) "read")
;;   (data $__llvm_prf_cnts (i32.const 200) "\00\00\00\00\01\00\00\00\00\00\00\00\00\00\00\00"))
