;; An operand folds into its user only if nothing else stands between them.
;; arguments: --print
(module
  (func $pair (result i32 i32)
    i32.const 1
    i32.const 2)
  (func $across-a-statement (param $x i32) (result i32)
    local.get $x
    i32.const 0
    local.set $x
    local.get $x
    i32.sub)
  (func $across-a-construct (param $x i32) (result i32)
    local.get $x
    block
      local.get $x
      br_if 0
    end
    i32.eqz)
  (func $two-results (result i32)
    call $pair
    i32.add
    call $pair
    drop
    i32.mul)
  (func $block-parameters (param $x i32) (result i32)
    i32.const 1
    local.get $x
    if (param i32) (result i32)
      i32.const 2
      i32.add
    else
    end
    loop (param i32) (result i32)
      i32.const 0
      br_if 0
    end)
  (func $unreachable (result i32)
    unreachable
    i32.const 1
    i32.add))
;; expected:
;; (module
;;   (type (;0;) (func (result i32 i32)))
;;   (type (;1;) (func (param i32) (result i32)))
;;   (type (;2;) (func (result i32)))
;;   (func $pair (result i32 i32)
;;     (i32.const 1)
;;     (i32.const 2))
;;   (func $across-a-statement (param $x i32) (result i32)
;;     (local.get $x)
;;     (local.set $x (i32.const 0))
;;     (i32.sub (local.get $x)))
;;   (func $across-a-construct (param $x i32) (result i32)
;;     (local.get $x)
;;     (block $block0
;;       (br_if $block0 (local.get $x)))
;;     (i32.eqz))
;;   (func $two-results (result i32)
;;     (i32.add (call $pair))
;;     (call $pair)
;;     (drop)
;;     (i32.mul))
;;   (func $block-parameters (param $x i32) (result i32)
;;     (i32.const 1)
;;     (if (param i32) (result i32) (local.get $x)
;;       (then
;;         (i32.add (i32.const 2)))
;;       (else))
;;     (loop $loop1 (param i32) (result i32)
;;       (br_if $loop1 (i32.const 0))))
;;   (func $unreachable (result i32)
;;     (unreachable)
;;     (i32.add (i32.const 1))))
