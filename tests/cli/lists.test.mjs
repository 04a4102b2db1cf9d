// Every option that takes a list of names reads it in the same way.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, emptyFolder, optimize, repeat, run } from "./harness.mjs";

function inFile(contents) {
  const path = join(emptyFolder(), "list.txt");
  writeFileSync(path, contents);
  return `@${path}`;
}

const exportsOf = (bytes) => WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ name }) => name);
const exporting = (names) => `(module ${names.map((name) => `(func (export "${name}"))`).join(" ")})`;

// Each function has an import, an export and a global of the same name.
const moduleWith = (names) => `(module
  ${names.map((name) => `(import "env" "${name}" (func $"import ${name}"))`).join("\n")}
  (memory 1) (func (export "all") ${names.map((name) => `(call $"${name}")`).join(" ")})
  ${names.map((name) => `(global $"${name}" i32 (i32.const 0)) (func $"${name}" (call $"import ${name}") (call $"import ${name}"))`).join("\n")}
  ${names.map((name) => `(func (export "${name}"))`).join("\n")})`;

const asyncify = (key) => (list) => ["--asyncify", `--pass-arg=asyncify-${key}@${list}`];

// The arguments for a list, and the entry for a name.
const USERS = [
  [(list) => [`--remove-exports=${list}`]],
  [(list) => [`--set-globals=${list}`], (name) => `${name} = 1`],
  [(list) => [`--no-inline=${list}`, "--inlining"]],
  [(list) => [`--eval-ctors=${list}`]],
  [(list) => ["--eval-ctors=a,b c,f(x, y<z>),d", `--kept-exports=${list}`]],
  [asyncify("imports"), (name) => `env.${name}`],
  [asyncify("removelist")],
  [asyncify("onlylist")],
];

test("every list takes commas, line ends or both, however it was saved", () => {
  const input = optimize(moduleWith(["a", "b c", "f(x, y<z>)", "d"]), "-g");
  for (const [argumentsFor, entryFor = (name) => name] of USERS) {
    const [a, b, f] = ["a", "b c", "f(x, y<z>)"].map(entryFor);
    const result = (list) => optimize(input, ...argumentsFor(list));
    const expected = result(`${a},${b},${f}`);
    for (const shorter of [`${b},${f}`, `${a},${f}`, `${a},${b}`]) {
      assert.notDeepEqual(result(shorter), expected, argumentsFor(shorter).join(" "));
    }
    for (const list of [` ${a} , ${b}, ${f} `, `${a},${b}\n${f}\n`, `\ufeff${a},\r\n\r\n\t${b} \r\n${f},\r\n`]) {
      assert.deepEqual(result(list), expected, argumentsFor(list).join(" "));
      assert.deepEqual(result(inFile(list)), expected, argumentsFor(list).join(" "));
    }
  }
});

test("a name in the module is one entry, whatever it holds", () => {
  const names = ["x", "y", "x,y", "<", ">", " z", "@w", "g(int, char)"];
  for (const [list, removed] of [
    ["x,y\n<", ["x,y", "<"]],
    ["y,x\n<", ["x", "y", "<"]],
    ["<,>", ["<", ">"]],
    ["x, z", ["x", " z"]],
    [",@w", ["@w"]],
    ["@*", ["@w"]],
    ["*int, char*\nx", ["g(int, char)", "x"]],
    ["g(long, *\nx", ["x"]],
    [inFile(""), []],
  ]) {
    const left = names.filter((name) => !removed.includes(name));
    assert.deepEqual(exportsOf(optimize(exporting(names), `--remove-exports=${list}`)), left, list);
  }
  assertError(run(["--remove-exports=g(long, *"], { input: exporting(names) }), /remove-exports has unbalanced brackets/);
});

test("one pattern of --no-inline may have commas and open brackets", () => {
  const input = moduleWith(["f(int, char)", "char"]);
  const expected = optimize(input, "--no-inline=f(int, char)", "--inlining");
  for (const pattern of ["f(int, *", "*int, char*"]) {
    assert.deepEqual(optimize(input, `--no-inline=${pattern}`, "--inlining"), expected);
  }
});

test("an entry that was probably meant to match gets a warning", () => {
  const warnings = (...args) => assertSuccess(run([...args, "-o", "-"], { input: moduleWith(["a", "b"]) })).stderr;
  assert.equal(warnings("--remove-exports=a b,*,b"), "warning: remove-exports names no export: a b\n");
  assert.equal(warnings("--eval-ctors=a", "--kept-exports=A,b"), "warning: kept-exports names no export: A\n");
  assert.equal(warnings("--eval-ctors=a", "--kept-exports="), "");
  assert.equal(warnings(...asyncify("imports")("env.absent,env.a env.b")), "warning: asyncify-imports names no import: env.a env.b\n");
});

test("only a list is read from a file", () => {
  const input = `(module (global (export "g") stringref (string.const "a")))`;
  const text = optimize(input, "--string-lowering-magic-imports", "--pass-arg=string-constants-module@@scope/strings", "-S");
  assert.match(text.toString(), /\(import "@scope\/strings" "a"/);
});

test("a long list of patterns matches just what each does", () => {
  const names = Array.from({ length: 20_000 }, (_, i) => `ns::Widget${i}::handle(char const*, int)`);
  const forms = [(i) => names[i], (i) => `*::Widget${i}::*`, (i) => `*t${i}::handle(char const*, int)`];
  const list = inFile(repeat(names.length / 2, (i) => forms[i % forms.length](2 * i)));
  assert.deepEqual(exportsOf(optimize(exporting(names), `--remove-exports=${list}`)), names.filter((_, i) => i % 2 === 1));
});
