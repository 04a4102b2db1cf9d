#!/usr/bin/env node
// Times the tools other than wasm-opt beside Binaryen's, and then ours alone on graphs and manifests
// that grow tenfold.
//
//   node tests/bench/tools.mjs --peer FOLDER [--tool PATH] [--only REGEXP] MODULE
//
// FOLDER holds Binaryen's native programs. Each command runs again and again for a while, and its
// least times count.

import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { generateGraph } from "../cli/graphs.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: "string" },
    tool: { type: "string", default: "build/wasm-opt-c" },
    only: { type: "string", default: "" },
  },
});
if (options.peer === undefined || positionals.length !== 1) {
  console.error("usage: tools.mjs --peer FOLDER [--tool PATH] [--only REGEXP] MODULE");
  process.exit(1);
}

// No further run of a command starts after this long.
const PATIENCE_SECONDS = 2;

const scratch = mkdtempSync(join(tmpdir(), "wasm-opt-c-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const write = (name, contents) => writeFileSync(join(scratch, name), contents);
const range = (count) => Array.from({ length: count }, (_, i) => i);

const ours = (name, ...words) => [resolve(options.tool), "--tool", name, ...words];
const theirs = (name, ...words) => [resolve(options.peer, name), ...words];

// Returns seconds. A shell holds the clock, since node cannot tell a child's processor time.
function runOnce(command) {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@" >printed';
  const settings = { cwd: scratch, env: { ...process.env, LC_ALL: "C" }, encoding: "utf8" };
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], settings);
  if (status !== 0) throw new Error(`${command.join(" ")}\n${stderr.slice(0, 500)}`);
  const [wall, user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { wall, processor: user + system };
}

function measure(command) {
  const runs = [];
  for (let spent = 0; spent < PATIENCE_SECONDS; spent += runs.at(-1).wall) runs.push(runOnce(command));
  const least = (key) => Math.min(...runs.map((run) => run[key]));
  return { wall: least("wall"), processor: least("processor") };
}

// Functions without names go by their positions, in both programs.
const manifestOf = (positions, moduleCount) =>
  Object.entries(Object.groupBy(positions, (position) => position % moduleCount))
    .map(([name, members]) => `part${name}\n${members.join("\n")}\n`)
    .join("\n");

// The graph keeps every export, so each tool has the whole module to write. A split moves 70% of it.
function prepareInputs(path) {
  copyFileSync(path, join(scratch, "given.wasm"));
  runOnce(ours("wasm-opt", "given.wasm", "--strip-debug", "-q", "-o", "in.wasm"));
  runOnce(ours("wasm-dis", "in.wasm", "-o", "in.wat"));
  runOnce(ours("wasm-opt", "in.wasm", "--print-function-map"));
  const module = new WebAssembly.Module(readFileSync(join(scratch, "in.wasm")));
  const exports = WebAssembly.Module.exports(module);
  write("graph.json", JSON.stringify(exports.map(({ name }) => ({ name, export: name, root: true }))));
  const functionCount = readFileSync(join(scratch, "printed"), "utf8").trim().split("\n").length;
  const importCount = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function").length;
  const moved = range(functionCount - importCount).filter((position) => position % 10 < 7);
  write("moved", moved.join("\n"));
  write("manifest", manifestOf(moved, 11));
  write("small.wat", '(module (func (export "small")))');
}

const METADCE = "wasm-metadce in.wasm --graph-file=graph.json -o out";
const COMMANDS = {
  "`wasm-as`": "wasm-as in.wat -o out",
  "`wasm-dis`": "wasm-dis in.wasm -o out",
  "`wasm-metadce`": METADCE,
  "`wasm-metadce --optimize-stack-ir`, at `-O3`": `${METADCE} --optimize-level=3 --shrink-level=0 --optimize-stack-ir`,
  "`wasm-metadce --optimize-stack-ir`, at `-Oz`": `${METADCE} --optimize-level=2 --shrink-level=2 --optimize-stack-ir`,
  "`wasm-emscripten-finalize`": "wasm-emscripten-finalize in.wasm --dyncalls-i64 -o out",
  "`wasm-merge`, with a small module": "wasm-merge in.wasm main small.wat small -o out",
  "`wasm-merge`, with itself": "wasm-merge in.wasm one in.wasm two --rename-export-conflicts -o out",
  "`wasm-split --instrument`": "wasm-split --instrument in.wasm -o out",
  "`wasm-split`, in two": "wasm-split in.wasm --split-funcs=@moved -o1 out -o2 deferred",
  "`wasm-split --multi-split`, in twelve": "wasm-split --multi-split in.wasm --manifest manifest --out-prefix=out -o out",
};

function graphCommand(nodeCount) {
  const { text, nodes } = generateGraph(1, Math.round(nodeCount / 3.5));
  write("generated.wat", text);
  write("generated.json", JSON.stringify(nodes));
  return ours("wasm-metadce", "generated.wat", "--graph-file=generated.json", "-o", "out");
}

// Each module has 100 functions, which call those of others.
function manifestCommand(moduleCount) {
  const positions = range(moduleCount * 100);
  write("generated.wat", positions.map((i) => `(func (export "f${i}") (call ${(i * 7 + 1) % positions.length}))`).join("\n"));
  write("generated", manifestOf(positions, moduleCount));
  return ours("wasm-split", "--multi-split", "generated.wat", "--manifest", "generated", "--out-prefix=out", "-o", "out");
}

const GROWTH = {
  "a graph's nodes": [graphCommand, 10000],
  "a manifest's modules, of 100 functions each": [manifestCommand, 90],
};

const chosen = (table) => Object.entries(table).filter(([name]) => name.match(options.only));
const times = (ratio) => `${ratio.toFixed(1)}x`;

prepareInputs(positionals[0]);
console.log("| Command | Our processor seconds | Speedup, processor | Speedup, wall |\n| --- | ---: | ---: | ---: |");
for (const [name, line] of chosen(COMMANDS)) {
  const [our, their] = [ours, theirs].map((side) => measure(side(...line.split(" "), "-all")));
  const speedups = ["processor", "wall"].map((key) => times(their[key] / our[key]));
  console.log(`| ${name} | ${our.processor.toFixed(3)} | ${speedups.join(" | ")} |`);
}

console.log("\n| What grows | From | Processor seconds | At ten times that | Growth |\n| --- | ---: | ---: | ---: | ---: |");
for (const [name, [commandFor, size]] of chosen(GROWTH)) {
  const [small, large] = [size, size * 10].map((count) => measure(commandFor(count)).processor);
  console.log(`| ${name} | ${size.toLocaleString("en")} | ${small.toFixed(3)} | ${large.toFixed(3)} | ${times(large / small)} |`);
}
