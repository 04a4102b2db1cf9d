// What all tools share, and wasm-as and wasm-dis.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PROGRAM, assertError, assertSuccess, contentsOf, emptyFolder, instantiate, optimize, run, runTool, shell } from "./harness.mjs";
import { OTHER_TOOLS } from "./tool_names.mjs";

const cwd = emptyFolder();
const read = (name) => readFileSync(join(cwd, name));
const textOf = (result) => assertSuccess(result).stdout.toString();

for (const tool of OTHER_TOOLS) {
  test(`${tool} has its own version, help, manual page and completions`, () => {
    assert(textOf(runTool(tool, ["--version"])).startsWith(`${tool} version `));
    const help = textOf(run(["--tool", tool, "--help"]));
    assert(help.startsWith(`Usage: ${tool} `));
    const flags = [...help.matchAll(/^ {2}(?:-\w+, )?(--[a-z][a-z0-9-]*)(?= |$)/gm)].map((match) => match[1]);
    assert(flags.includes("--quiet"));
    for (const kind of ["man", "bash", "zsh", "fish"]) {
      const document = textOf(runTool(tool, ["--generate", kind])).replaceAll("\\-", "-").replaceAll("-l ", "--");
      assert.deepEqual([tool, ...flags].filter((word) => !document.includes(word)), [], kind);
    }
  });
}

test("the program's name may have more around that of a tool", () => {
  for (const [name, tool] of [["x86_64-wasm-as.exe", "wasm-as"], ["wasm-assembler", "wasm-opt"], ["my-ctor-eval", "wasm-ctor-eval"]]) {
    symlinkSync(PROGRAM, join(cwd, name));
    assert.equal(textOf(shell(`./${name} --version`, { cwd })).split(" ")[0], tool);
  }
});

test("a pinned release of 123 gets the placeholders that its Emscripten offers", () => {
  const input = `(func $late) (func (export "main") (call $late))`;
  for (const [release, module] of [["123", "placeholder"], ["", "placeholder.deferred"]]) {
    const args = ["--split-funcs=late", "-o1", "first.wasm", "-o2", "second.wasm"];
    assertSuccess(runTool("wasm-split", args, { input, cwd, env: { WASM_OPT_C_VERSION: release } }));
    assert.equal(WebAssembly.Module.imports(new WebAssembly.Module(read("first.wasm")))[0].module, module);
  }
});

test("a tool takes only its own options", () => {
  assertError(run(["--tool=wasm-diss"]), /unknown tool 'wasm-diss'; did you mean 'wasm-dis'/);
  assertError(run(["-q", "--tool=wasm-dis"]), /--tool must be the first argument/);
  assertError(runTool("wasm-dis", ["-O2"]), /unknown option '-O2'/);
  assertError(runTool("wasm-as", ["--dce"]), /unknown option '--dce'/);
  assertError(runTool("wasm-as", ["--symbolmaps"]), /did you mean '--symbolmap'/);
  assertError(runTool("wasm-as", ["-v", "all"]), /--validate takes wasm, web or none, not 'all'/);
});

const TEXT = `(module
  (import "env" "log" (func $log (param i32)))
  (func $main (export "main")
    ;;@ main.c:4:2
    (call $log (i32.const 7))))`;

test("wasm-as names its output after the input, and never writes text", () => {
  writeFileSync(join(cwd, "app.wat"), TEXT);
  assert.equal(assertSuccess(runTool("wasm-as", ["app.wat"], { cwd })).stderr, "");
  assertSuccess(runTool("wasm-as", ["app.wat", "-v", "none", "-o", "odd.wat"], { cwd }));
  assert.deepEqual([read("app.wasm"), read("odd.wat")], [optimize(TEXT), optimize(TEXT)]);
});

test("maps of symbols and of the source", () => {
  assertSuccess(runTool("wasm-as", ["-o", "a.wasm", "-s", "a.symbols", "-sm", "a.map", "-su", "url"], { input: TEXT, cwd }));
  assert.equal(read("a.symbols").toString(), "0:log\n1:main\n");
  assert.equal(contentsOf(read("a.wasm"), "sourceMappingURL").toString(), "\x03url");
  assert.match(textOf(runTool("wasm-dis", ["a.wasm", "--source-map", "a.map"], { cwd })), /;;@ main.c:4:2/);
});

test("Emscripten renames the module of imports through the text", () => {
  const text = textOf(runTool("wasm-dis", [], { input: optimize(TEXT, "-g") })).replace('(import "env"', '(import "./a.mjs"');
  assertSuccess(runTool("wasm-as", ["--mvp-features", "-o", "b.wasm", "-", "-g"], { input: text, cwd }));
  const seen = [];
  instantiate(read("b.wasm"), { "./a.mjs": { log: (value) => seen.push(value) } }).main();
  assert.deepEqual(seen, [7]);
  assertSuccess(runTool("wasm-dis", ["b.wasm", "-o", "b.txt"], { cwd }));
  assert.equal(read("b.txt").toString(), text);
});
