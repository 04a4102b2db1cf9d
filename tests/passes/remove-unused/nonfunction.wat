;; An unused function stays, and so does what it uses. The other global and the import go.
;; arguments: --remove-unused-nonfunction-module-elements --print
(module
  (import "env" "unused" (func $import))
  (global $unused i32 (i32.const 1))
  (global $used i32 (i32.const 2))
  (func $unused (result i32) (global.get $used)))
;; expected:
;; (module
;;   (type (;0;) (func (result i32)))
;;   (global $used i32 (i32.const 2))
;;   (func $unused (result i32)
;;     (global.get $used)))
