// In a closed world, JavaScript still calls the functions that are given to `configureAll`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { instantiate, optimize } from "./harness.mjs";

const METHODS = "(ref.func $make) (ref.func $add) (ref.func $twin)";
const FROM_SEGMENT = "(array.new_elem $functions $methods (i32.const 0) (i32.const 3))";

// Each has definitions, and an expression for the array of methods.
const ROUTES = {
  "a segment": [`(elem $methods funcref ${METHODS})`, FROM_SEGMENT],
  "operands": ["(elem declare func $make $add $twin)", `(array.new_fixed $functions 3 ${METHODS})`],
  "a global": [`(global $all (ref $functions) (array.new_fixed $functions 3 ${METHODS}))`, "(global.get $all)"],
  "a table, a field and a global": [
    `(table funcref (elem $make))
     (type $box (struct (field funcref)))
     (global $box (ref $box) (struct.new $box (ref.func $add)))
     (global $twin funcref (ref.func $twin))`,
    `(array.new_fixed $functions 3
       (table.get (i32.const 0)) (struct.get $box 0 (global.get $box)) (global.get $twin))`,
  ],
};

// The module's own calls pass constants, and none uses a result or the field $unread.
const program = ([definitions, methods], trigger, name = "configureAll") => `(module
  (type $functions (array (mut funcref)))
  (rec
    (type $base (sub (struct (field i32))))
    (type $counter (sub $base (struct (field i32) (field $unread i64))))
    (type $method (func (param (ref $base) i32 i32) (result i32))))
  (import "wasm:js-prototypes" "${name}" (func $configure (param (ref null $functions))))
  ${definitions}
  (func $make (param i32) (result (ref $counter)) (struct.new $counter (local.get 0) (i64.const 0)))
  (func $add (type $method) (i32.add (struct.get $base 0 (local.get 0)) (local.get 2)))
  (func $twin (type $method) (i32.add (struct.get $base 0 (local.get 0)) (local.get 2)))
  (func $setup (call $configure ${methods}))
  (func (export "own") (drop (call $add (call $make (i32.const 1)) (i32.const 2) (i32.const 3))))
  ${trigger})`;

// Engines keep the builtin behind a flag, so this stands in for it.
const { at } = instantiate(optimize(`(module
  (type $functions (array (mut funcref)))
  (func (export "at") (param (ref $functions) i32) (result funcref)
    (array.get $functions (local.get 0) (local.get 1))))`));

function methodsOf(bytes, name = "configureAll") {
  let array;
  instantiate(bytes, { "wasm:js-prototypes": { [name]: (given) => void (array = given) } }).setup?.();
  return [0, 1, 2].map((index) => at(array, index));
}

const COMMANDS = [
  "-O3", "-Oz -tnh --converge", "--remove-unused-module-elements", "--gufa", "--optimize-slots",
  "--duplicate-function-elimination", "--abstract-type-refining --unsubtyping --type-merging",
];

for (const [name, route] of Object.entries(ROUTES)) {
  test(`methods that come from ${name} keep their bodies, types and identities`, () => {
    for (const trigger of ["(start $setup)", '(export "setup" (func $setup))']) {
      for (const command of COMMANDS) {
        const [make, add, twin] = methodsOf(optimize(program(route, trigger), "--closed-world", ...command.split(" ")));
        assert.deepEqual([add(make(40), 0, 2), twin(make(5), 0, 4)], [42, 9], command);
        assert.notEqual(add, twin, command);
      }
    }
  });
}

test("any other import only holds them", () => {
  const bytes = optimize(program(ROUTES["a segment"], "(start $setup)", "keep"), "--closed-world", "-O3");
  const [, , twin] = methodsOf(bytes, "keep");
  assert.throws(() => twin(), /unreachable|type incompatibility/);
  assert.ok(bytes.length < optimize(program(ROUTES["a segment"], "(start $setup)"), "--closed-world", "-O3").length - 20);
});
