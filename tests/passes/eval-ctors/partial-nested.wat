;; The rest may start inside blocks, either arm of an if, and a try.
;; arguments: --eval-ctors=init --skip-pass=dce --print
(module
  (import "env" "log" (func $log (param i32)))
  (global $n (export "n") (mut i32) (i32.const 0))
  (func $init (export "init")
    (block $out
      (if (global.get $n)
        (then (call $log (i32.const 1)))
        (else
          (global.set $n (i32.const 2))
          (if (global.get $n)
            (then
              (try_table (catch_all $out)
                (global.set $n (i32.const 3))
                (call $log (i32.const 4))
                (br $out)))
            (else (call $log (i32.const 5))))))
      (call $log (i32.const 6)))))
;; expected:
;; trying to eval init
;;   ...partial evalling successful, but stopping since could not eval: call import: env.log
;;   ...stopping
;; (module
;;   (type (;0;) (func (param i32)))
;;   (type (;1;) (func))
;;   (import "env" "log" (func $log (param i32)))
;;   (global $n (mut i32) (i32.const 3))
;;   (export "n" (global $n))
;;   (export "init" (func $init.rest))
;;   (func $init.rest
;;     (block $block0
;;       (if (i32.const 0)
;;         (then
;;           (unreachable))
;;         (else
;;           (if (i32.const 1)
;;             (then
;;               (try_table (catch_all $block0)
;;                 (call $log (i32.const 4))
;;                 (br $block0)))
;;             (else
;;               (call $log (i32.const 5))))))
;;       (call $log (i32.const 6)))))
