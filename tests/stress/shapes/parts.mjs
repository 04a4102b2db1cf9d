// What the shapes are built from. A shape is a function from a size n to a module, as text or bytes,
// or to { module, flags, files, isBeyondEngine } if the usual runs are not all that it needs.

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");

// `count` constructs, each inside the one before.
export const nest = (count, open, inside, close) =>
  `${times(count, open)}\n${inside}\n${times(count, (i) => close(count - 1 - i))}`;

// Shows a value to the host, and gives one that the optimizer cannot know.
export const see = (value) => `(call $see ${value})`;
export const show = (value) => `(drop ${see(value)})`;
export const int = (value) => `(i32.const ${value})`;
export const X = "(local.get $x)";
export const bump = (by) => `(local.set $x (i32.add ${X} ${by}))`;
export const mix = (by) => `(local.set $x (i32.xor (i32.mul ${X} ${int(31)}) ${by}))`;
export const is = (value) => `(i32.eq ${X} ${int(value)})`;
export const locals = (count, type = "i32") => times(count, (i) => `(local $v${i} ${type})`);

// A module that exports `run`, with the given body, beside the given fields.
export const program = (body, fields = "", imports = "") => `(module
  (import "host" "see" (func $see (param i32) (result i32))) ${imports}
  (memory (export "memory") 32)
  (global $__stack_pointer (mut i32) (i32.const 2000000))
  ${fields}
  (func $run (export "run") (param $x i32) (result i32) ${body} ${X}))`;

// A shape that is also run with each of these lists of arguments.
export const also = (module, ...flags) => ({ module, flags });
export const unrun = (module, ...flags) => ({ module, flags, isBeyondEngine: true });
export const ASYNCIFY = "--asyncify -O2";

export const leb = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb(value >>> 7)]);
export const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const sized = (...parts) => ((all) => bytes(leb(all.length), all))(bytes(...parts));
export const section = (id, ...parts) => bytes([id], sized(...parts));
export const repeat = (count, part) => Buffer.alloc(count * part.length, Buffer.from(part));
export const vector = (count, item) => bytes(leb(count), repeat(count, item));
export const binary = (...sections) => bytes("\0asm\x01\0\0\0", ...sections);
