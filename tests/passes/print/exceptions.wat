;; Both forms of exception handling, written flat.
;; arguments: --print
(module
  (tag $error (param i32))
  (func (result i32)
    try $outer (result i32)
      try
        i32.const 1
        throw $error
      delegate $outer
      i32.const 2
    catch $outer $error
    catch_all
      rethrow $outer
    end)
  (func (result i32)
    block $caught (result i32 exnref)
      try_table (catch_ref $error $caught) (catch $error 1)
        nop
      end
      unreachable
    end
    throw_ref))
;; expected:
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func (result i32)))
;;   (type (;2;) (func (result i32 exnref)))
;;   (tag $error (param i32))
;;   (func (;0;) (result i32)
;;     (try $outer (result i32)
;;       (do
;;         (try
;;           (do
;;             (throw $error (i32.const 1)))
;;           (delegate $outer))
;;         (i32.const 2))
;;       (catch $error)
;;       (catch_all
;;         (rethrow $outer))))
;;   (func (;1;) (result i32)
;;     (block $caught (result i32 exnref)
;;       (try_table (catch_ref $error $caught) (catch $error 1)
;;         (nop))
;;       (unreachable))
;;     (throw_ref)))
