// Custom descriptors as node runs them: prototypes, and exact function references across modules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { instantiate, optimize } from "./harness.mjs";
import { assertRefused, folderWith, placeholders } from "./linking.mjs";

setFlagsFromString("--experimental-wasm-custom-descriptors");
setFlagsFromString("--experimental-wasm-js-interop");

// No code reads the fields of a descriptor. Only an immutable first field is a prototype.
const withFields = (fields, values) => `(module
  (rec
    (type $object (descriptor $class) (struct (field $unread i64)))
    (type $class (describes $object) (struct ${fields})))
  (import "host" "prototype" (global $prototype externref))
  (global $class (ref (exact $class)) (struct.new $class ${values}))
  (func (export "make") (result externref)
    (extern.convert_any (struct.new_desc $object (i64.const 1) (global.get $class))))
  (func (export "last") (param externref) (result i32)
    (ref.is_null
      (struct.get $class $last (ref.get_desc $object (ref.cast (ref $object) (any.convert_extern (local.get 0))))))))`;

const PROTOTYPE = { greet: () => "hello" };
const SHAPES = [
  ["a first field", PROTOTYPE, "(field externref) (field $last anyref)", "(global.get $prototype) (ref.null any)"],
  ["a second field", null, "(field i32) (field $last externref)", "(i32.const 0) (global.get $prototype)"],
  ["a mutable field", null, "(field $last (mut externref))", "(global.get $prototype)"],
];

for (const [name, expected, fields, values] of SHAPES) {
  test(`${name} gives the same prototype after optimizing`, () => {
    for (const command of ["", "--closed-world -O3", "--closed-world -Oz --gufa -tnh --converge", "-O3"]) {
      const bytes = optimize(withFields(fields, values), ...command.split(" ").filter(Boolean));
      const { make } = instantiate(bytes, { host: { prototype: PROTOTYPE } });
      assert.equal(Object.getPrototypeOf(make()), expected, command);
    }
  });
}

const CODE = "(type $code (sub (func (result i32)))) (type $narrow (sub $code (func (result i32))))";

test("the parts of a split module keep exact references to each other's functions", () => {
  const folder = folderWith({
    whole: `(module ${CODE}
      (import "host" "given" (func $given (type $code)))
      (global $held (ref (exact $code)) (ref.func $moved))
      (elem declare func $kept $given)
      (func $kept (type $code) (i32.const 1))
      (func $moved (type $code) (local $exact (ref (exact $code)))
        (i32.add
          (call_ref $code (local.tee $exact (ref.func $kept)))
          (ref.test (ref $narrow) (ref.func $given))))
      (func (export "run") (result i32) (call_ref $code (global.get $held))))`,
  });
  const { given } = instantiate(optimize(`(module ${CODE} (func (export "given") (type $narrow) (i32.const 0)))`));
  folder.split("whole", "--split-funcs=moved", "-o1", "primary.wasm", "-o2", "secondary.wasm");
  const bytes = folder.read("primary.wasm");
  const primary = instantiate(bytes, { host: { given }, ...placeholders(new WebAssembly.Module(bytes), assert.fail) });
  instantiate(folder.read("secondary.wasm"), { primary });
  assert.equal(primary.run(), 2);
});

test("merging satisfies an exact import only with exactly its type", () => {
  const provider = (type) => `(module ${CODE} (func (export "f") (type ${type}) (i32.const 7)))`;
  const folder = folderWith({
    same: provider("$code"),
    below: provider("$narrow"),
    user: `(module ${CODE}
      (import "library" "f" (func $f (exact (type $code))))
      (global $held (ref (exact $code)) (ref.func $f))
      (func (export "run") (result i32) (call_ref $code (global.get $held))))`,
  });
  folder.merge("same", "library", "user", "user", "-o", "merged");
  assert.equal(instantiate(folder.read("merged")).run(), 7);
  assertRefused(folder, () => folder.tryMerge("below", "library", "user", "user", "-o", "other"), /type/);
});
