;; The table has a function that suspends, but $apply only ever gets the other, and stays plain.
;; arguments: --asyncify --pass-arg=asyncify-verbose --pass-arg=asyncify-imports@host.sleep
(module
  (import "host" "sleep" (func $sleep))
  (table funcref (elem $plain $sleeps))
  (func $plain)
  (func $sleeps (call $sleep))
  (func $apply (param i32) (call_indirect (local.get 0)))
  (func $known (export "known") (call $apply (i32.const 0)))
  (func $unknown (export "unknown") (param i32) (call_indirect (local.get 0))))
;; expected:
;; [asyncify] sleep is an import that can change the state
;; [asyncify] sleeps can change the state due to sleep
;; [asyncify] unknown can change the state due to an indirect call
;; fuzz-exec: nothing compared, since asyncify changes behaviour
