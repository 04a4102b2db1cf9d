;; Adler-32, as a compiler that does not optimize would emit it.
;;
;; checksum(0, 9) is 0x11E60398, the checksum of the word at address 0.
(module
  (memory (export "memory") 1)
  (global $unused_counter (mut i32) (i32.const 0))
  (data (i32.const 0) "Wikipedia\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00")

  (func $reduce_low (param $sum i32) (result i32)
    (local $modulus i32)
    (local.set $modulus (i32.sub (i32.shl (i32.const 1) (i32.const 16)) (i32.const 15)))
    (return (i32.rem_u (local.get $sum) (local.get $modulus))))

  (func $reduce_high (param $sum i32) (result i32)
    (local $modulus i32)
    (local.set $modulus (i32.sub (i32.shl (i32.const 1) (i32.const 16)) (i32.const 15)))
    (return (i32.rem_u (local.get $sum) (local.get $modulus))))

  (func $count_call
    (global.set $unused_counter (i32.add (global.get $unused_counter) (i32.const 1))))

  (func $checksum (export "checksum") (param $start i32) (param $length i32) (result i32)
    (local $low i32) (local $high i32) (local $index i32) (local $byte i32) (local $result i32)
    (local.set $low (i32.const 1))
    (local.set $high (i32.const 0))
    (local.set $index (i32.const 0))
    (if (i32.const 0)
      (then (call $count_call)))
    (block $done
      (loop $next
        (br_if $done (i32.eqz (i32.lt_u (local.get $index) (local.get $length))))
        (local.set $byte
          (i32.load8_u (i32.add (local.get $start) (i32.mul (local.get $index) (i32.const 1)))))
        (local.set $low (call $reduce_low (i32.add (local.get $low) (local.get $byte))))
        (local.set $high (call $reduce_high (i32.add (local.get $high) (local.get $low))))
        (local.set $index (i32.add (local.get $index) (i32.const 1)))
        (br $next)))
    (local.set $result (i32.or (i32.mul (local.get $high) (i32.const 65536)) (local.get $low)))
    (return (local.get $result))))
