;; The methods gain the mark, and a function that has it keeps it. Another array is no list of methods.
;; arguments: --mark-js-called --print
(module
  (type $prototypes (array (mut externref)))
  (type $functions (array (mut funcref)))
  (type $others (array funcref))
  (import "wasm:js-prototypes" "configureAll"
    (func $configure (param (ref null $prototypes) (ref null $functions))))
  (elem $methods func $method)
  (elem $rest func $other)
  (@binaryen.js.called) (func $marked)
  (func $method)
  (func $other)
  (func $setup
    (drop (array.new_elem $others $rest (i32.const 0) (i32.const 1)))
    (call $configure (ref.null none) (array.new_elem $functions $methods (i32.const 0) (i32.const 1)))))
;; expected:
;; (module
;;   (type $prototypes (array (mut externref)))
;;   (type $functions (array (mut funcref)))
;;   (type $others (array funcref))
;;   (type (;3;) (func (param (ref null $prototypes) (ref null $functions))))
;;   (type (;4;) (func))
;;   (import "wasm:js-prototypes" "configureAll" (func $configure (param (ref null $prototypes) (ref null $functions))))
;;   (elem $methods func $method)
;;   (elem $rest func $other)
;;   (@binaryen.js.called) (func $marked)
;;   (@binaryen.js.called) (func $method)
;;   (func $other)
;;   (func $setup
;;     (drop (array.new_elem $others $rest (i32.const 0) (i32.const 1)))
;;     (call $configure
;;       (ref.null none)
;;       (array.new_elem $functions $methods (i32.const 0) (i32.const 1)))))
