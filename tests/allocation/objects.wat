;; A little of everything that a language with objects emits, with source locations.
(module
  (rec
    (type $shape (sub (struct (field $table (ref $methods)) (field $unused (mut i32)))))
    (type $square (sub $shape (struct (field (ref $methods)) (field (mut i32)) (field $side f64))))
    (type $measure (func (param (ref $shape)) (result f64)))
    (type $methods (struct (field $area (ref $measure)))))
  (type $shapes (array (mut (ref null $shape))))
  (tag $too_large (param f64))
  (memory (export "memory") 1)
  (data (i32.const 16) "shapes")
  (global $square_methods (ref $methods) (struct.new $methods (ref.func $square_area)))
  (global $all (mut (ref null $shapes)) (ref.null none))

  (func $square_area (type $measure) (param $this (ref $shape)) (result f64)
    (local $side f64)
    ;;@ square.kt:3:5
    (local.set $side (struct.get $square $side (ref.cast (ref $square) (local.get $this))))
    (if (f64.gt (local.get $side) (f64.const 1e9))
      ;;@ square.kt:4:9
      (then (throw $too_large (local.get $side))))
    (f64.mul (local.get $side) (local.get $side)))

  (func $make (param $side f64) (result (ref $shape))
    ;;@ square.kt:1:1
    (struct.new $square (global.get $square_methods) (i32.const 0) (local.get $side)))

  (func $setup (export "setup")
    (i32.store (i32.const 32) (i32.const 2))
    (global.set $all (array.new_fixed $shapes 2 (call $make (f64.const 2)) (call $make (f64.const 3)))))

  (func $area (export "area") (param $index i32) (result f64)
    (local $shape (ref $shape))
    ;;@ main.kt:8:3
    (local.set $shape (ref.as_non_null (array.get $shapes (global.get $all) (local.get $index))))
    (block $caught (result f64)
      (try_table (result f64) (catch $too_large $caught)
        (call_ref $measure (local.get $shape)
          (struct.get $methods $area (struct.get $shape $table (local.get $shape))))))))
