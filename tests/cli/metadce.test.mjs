// wasm-metadce: what stays, and the lines by which callers delete their own code.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generateGraph } from "./graphs.mjs";
import { NAMES, assertError, assertSuccess, contentsOf, emptyFolder, instantiate, namesOf, repeat, runTool } from "./harness.mjs";

const cwd = emptyFolder();
const read = (name) => readFileSync(join(cwd, name));

function attempt(input, graph, ...flags) {
  writeFileSync(join(cwd, "graph.json"), Array.isArray(graph) ? JSON.stringify(graph) : graph);
  return runTool("wasm-metadce", ["--graph-file=graph.json", "-o", "out.wasm", ...flags], { input, cwd });
}

function metadce(...args) {
  const lines = assertSuccess(attempt(...args)).stdout.toString().split("\n").slice(0, -1);
  const module = new WebAssembly.Module(read("out.wasm"));
  const names = (items) => items.map(({ name }) => name);
  return {
    unused: lines.map((line) => /^unused: (.*)$/.exec(line)[1]),
    exports: names(WebAssembly.Module.exports(module)),
    imports: names(WebAssembly.Module.imports(module)),
  };
}

const CYCLE = `(module
  (import "env" "back" (func $back))
  (memory (export "memory") 1)
  (func $forth (export "forth") (call $back))
  (func $main (export "main") (result i32) (i32.const 7)))`;

const CYCLE_NODES = [
  { name: "main", export: "main", root: true, comment: { any: [null, 1.5] } },
  { name: "forth", export: "forth" },
  { name: "back", import: ["env", "back"], reaches: ["forth", "nowhere"] },
];

test("a cycle through the host goes, as does an export that the graph does not mention", () => {
  assert.deepEqual(metadce(CYCLE, CYCLE_NODES), { unused: ["back", "forth"], exports: ["main"], imports: [] });
  assert.equal(instantiate(read("out.wasm")).main(), 7);
  assert.deepEqual(metadce(CYCLE, [...CYCLE_NODES, { name: "user", root: true, reaches: ["back"] }]), {
    unused: [], exports: ["forth", "main"], imports: ["back"],
  });
});

test("Emscripten's last call, with names", () => {
  metadce(CYCLE, CYCLE_NODES, "--optimize-level=2", "--shrink-level=2", "--optimize-stack-ir", "-g", "--mvp-features");
  assert.deepEqual(namesOf(read("out.wasm"), NAMES.functions), ["main"]);
});

test("--optimize-stack-ir rebuilds all of a small module, and the loose bodies of a large one", () => {
  const input = (count) => `(global $g (mut i32) (i32.const 0))
    (func (export "copied") (result i32) (local $x i32) (local.set $x (global.get $g)) (global.set $g (i32.const 1)) (local.get $x))
    (func (export "reread") (param $x i32) (result i32) (local.set $x (global.get $g)) (i32.mul (local.get $x) (local.get $x)))
    (func (export "tight") (param $x i32) (result i32) (nop) (local.get $x))
    (func (export "filler") ${repeat(count, () => "(global.set $g (i32.add (global.get $g) (i32.const 1)))")})`;
  const graph = ["copied", "reread", "tight", "filler"].map((name) => ({ name, export: name, root: true }));
  const rebuild = (count, ...flags) => {
    assertSuccess(attempt(input(count), graph, "-S", "--optimize-level=3", ...flags));
    return read("out.wasm").toString().match(/local\.set|nop/g) ?? [];
  };
  assert.deepEqual(rebuild(1), ["local.set", "local.set", "nop"]);
  assert.deepEqual(rebuild(1, "--optimize-stack-ir"), []);
  assert.deepEqual(rebuild(40000, "--optimize-stack-ir"), ["nop"]);
});

test("wasm_of_ocaml's call", () => {
  const features = "gc multivalue exception-handling reference-types tail-call bulk-memory nontrapping-float-to-int strings";
  writeFileSync(join(cwd, "in.wat"), CYCLE);
  metadce("", CYCLE_NODES, ...features.split(" ").map((name) => `--enable-${name}`), "-g", "in.wat", "--output-source-map", "out.map");
  assert.equal(instantiate(read("out.wasm")).main(), 7);
  assert.equal(JSON.parse(read("out.map")).version, 3);
});

test("an import that stays is never listed, and keeps what it reaches", () => {
  const holders = [
    "(func $start (call $f)) (start $start)",
    `(table 1 funcref) (elem $e func $f) (func (export "main") (table.init $e (i32.const 0) (i32.const 0) (i32.const 1)))`,
    `(table (export "main") 1 funcref (ref.func $f))`,
    `(global (export "main") funcref (ref.func $f))`,
  ];
  const graph = [CYCLE_NODES[0], CYCLE_NODES[1], { name: "f", import: ["env", "f"], reaches: ["forth"] }];
  for (const holder of holders) {
    const result = metadce(`(import "env" "f" (func $f)) (func (export "forth")) ${holder}`, graph);
    assert.deepEqual([result.unused, result.imports, result.exports[0]], [[], ["f"], "forth"], holder);
  }
});

test("a function import that goes takes its node along, unless that is a root or serves the GOT", () => {
  const text = `(import "env" "a" (func)) (import "env" "b" (func)) (import "env" "c" (func))
                (import "GOT.func" "c" (global (mut i32))) (func (export "main") (drop (global.get 0)))`;
  const node = (name, more) => ({ name, import: ["env", name], ...more });
  const graph = [{ ...CYCLE_NODES[0], reaches: ["a", "wanted"] }, node("a"), node("b", { root: true }), node("c"), node("wanted"), node("absent")];
  assert.deepEqual(metadce(text, graph), { unused: ["a", "absent"], exports: ["main"], imports: ["c"] });
});

test("nodes of one name are one node, and a name cannot forge a line", () => {
  const graph = [{ name: "x", export: "main" }, { name: "x", export: "forth", root: true }, { name: "é\nunused: x" }];
  const { unused, exports } = metadce(CYCLE, graph);
  assert.deepEqual(exports, ["forth", "main"]);
  assert.equal(unused.length, 1);
  assert.match(unused[0], /^é/);
});

test("generated graphs keep what a plain search does", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const { text, nodes, live, exports } = generateGraph(seed);
    const result = metadce(text, nodes);
    assert.deepEqual(result.exports, exports, `seed ${seed}`);
    const isDead = ({ name, root }) => !live.has(name) || (name[0] === "I" && !root && !result.imports.includes(name.toLowerCase()));
    assert.deepEqual(result.unused, nodes.filter(isDead).map(({ name }) => name).sort(), `seed ${seed}`);
  }
});

test("a chain may cross the boundary at every step", () => {
  const count = 5000;
  const text = repeat(count, (i) => `(import "env" "i${i}" (func))`) + repeat(count, (i) => `(func (export "e${i}") (call ${i}))`);
  const graph = Array.from({ length: count }, (_, i) => [
    { name: `e${i}`, export: `e${i}`, root: i === 1 },
    { name: `i${i}`, import: ["env", `i${i}`], reaches: [`e${i + 1}`] },
  ]);
  assert.deepEqual(metadce(text, graph.flat()).unused, ["e0", "i0"]);
});

test("a source map and DWARF follow the code", () => {
  const located = `(func (export "dead") (nop))\n(func (export "main")\n;;@ a.c:3:1\n(unreachable))`;
  assertSuccess(runTool("wasm-as", ["-o", "in.wasm", "-sm", "in.map"], { input: located, cwd }));
  metadce(read("in.wasm"), CYCLE_NODES, "-ism", "in.map", "-osm", "out.map");
  assert.match(runTool("wasm-dis", ["out.wasm", "-sm", "out.map"], { cwd }).stdout.toString(), /;;@ a.c:3:1\n\s*\(?unreachable/);

  const input = readFileSync(join(import.meta.dirname, "../debuginfo/trap-dwarf4.wasm"));
  metadce(input, [], "-g");
  assert.notDeepEqual(contentsOf(read("out.wasm"), ".debug_line") ?? assert.fail(), contentsOf(input, ".debug_line"));
});

test("a graph may have a byte-order mark and CRLF", () => {
  const saved = `\ufeff${JSON.stringify(CYCLE_NODES, null, 2).replaceAll("\n", "\r\n")}\r\n\r\n`;
  assert.deepEqual(metadce(CYCLE, saved), metadce(CYCLE, CYCLE_NODES));
});

test("a bad graph gets an error with its place, and the output stays", () => {
  writeFileSync(join(cwd, "out.wasm"), "old");
  for (const [graph, pattern] of [
    ["", /1:1: error: malformed JSON: expected '\[', but the file ends/],
    ['[\n {"root": true}]', /2:2: error: this node has no "name"/],
    ['[{"name": "a", "root": 1}]', /1:24: error: .*expected true or false/],
    ['[{"name": "a", "import": ["env"]}]', /1:26: error: "import" takes two strings/],
    ['[{"name": "a", "reaches": [1]}]', /1:28: error: .*expected '"'/],
    ['[{"name": "a"} {"name": "b"}]', /1:16: error: .*expected ',' or '\]'/],
    ["[] []", /1:4: error: .*more after the graph/],
    [Buffer.from("\ufeff[]", "utf16le"), /1:1: error: the graph is in UTF-16/],
  ]) {
    const { status, stdout, stderr } = attempt(CYCLE, graph);
    assert.match(stderr, new RegExp(`^graph.json:${pattern.source}`));
    assert.deepEqual([status, stdout.length, read("out.wasm").toString()], [1, 0, "old"]);
  }
  assertError(runTool("wasm-metadce", ["-o", "out.wasm"], { input: CYCLE, cwd }), /there is no graph/);
});

test("the list stays out of a binary module on standard output", () => {
  metadce(CYCLE, CYCLE_NODES);
  const { stdout, stderr } = runTool("wasm-metadce", ["-f", "graph.json", "-o", "-"], { input: CYCLE, cwd });
  assert.deepEqual([stdout, stderr], [read("out.wasm"), "unused: back\nunused: forth\n"]);
});
