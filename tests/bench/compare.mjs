#!/usr/bin/env node
// Compares wasm-opt-c with a wasm-opt on any modules: size, compressed size, time and memory.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

const USAGE = `Usage: node tests/bench/compare.mjs [OPTION...] FOLDER_OR_MODULE... [-- ARGUMENT...]

  --peer PATH   the wasm-opt to compare with (default: the one on the PATH)
  --tool PATH   our program (default: build/wasm-opt-c)
  --runs N      time up to N runs of each, and keep the fastest (default: 5)
  --json        print the measurements as JSON instead of a table
  ARGUMENT...   what both programs are given (default: -O2)`;

const enable = (names) => names.split(" ").map((name) => `--enable-${name}`);
const WASM_2 = enable("bulk-memory multivalue nontrapping-float-to-int reference-types simd");
const WASM_3 = enable("exception-handling extended-const gc memory64 multimemory relaxed-simd tail-call threads");
const FEATURE_LADDER = [[], WASM_2, [...WASM_2, ...WASM_3]];

// More runs of one program on one module are not started after this long.
const PATIENCE_SECONDS = 2;

// wasm-opt can print a whole module with its refusal. It is stopped then, and has no status.
function run(command, args) {
  const result = spawnSync(command, args, { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } });
  if (result.error && result.error.code !== "ENOBUFS") throw result.error;
  return result;
}

function runOrThrow(command, args) {
  const result = run(command, args);
  if (result.status !== 0) throw new Error(result.stderr.trim().split("\n")[0] || `${command} failed`);
  return result;
}

function findModules(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(".wasm"));
  return names.sort().map((name) => join(path, name));
}

// wasm-opt must be told about features, and both programs may use those that they are told about.
// So both get the first set with which wasm-opt reads the module.
function chooseFeatures(peer, module) {
  const features = FEATURE_LADDER.find((flags) => run(peer, [module, "-q", ...flags]).status === 0);
  if (!features) throw new Error("wasm-opt does not read it");
  return features;
}

// Leaves out custom sections, so that dropping names or debug information wins nothing.
function measureSizes(file) {
  const [CUSTOM_SECTION, CODE_SECTION] = [0, 10];
  const kept = [file.subarray(0, 8)];
  let code = 0;
  for (let start = 8; start < file.length; ) {
    let end = start + 1;
    let size = 0;
    let shift = 0;
    do size += (file[end] & 0x7f) * 2 ** (7 * shift++);
    while (file[end++] & 0x80);
    if (file[start] === CODE_SECTION) code = size;
    if (file[start] !== CUSTOM_SECTION) kept.push(file.subarray(start, end + size));
    start = end + size;
  }
  const bytes = Buffer.concat(kept);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const gzip = gzipSync(bytes, { level: 9 }).length;
  return { code, size: bytes.length, gzip, brotli: brotliCompressSync(bytes, { params }).length };
}

// A shell holds the clock, because node takes milliseconds to start a process. GNU time, between
// the two, reports the peak memory.
function measureRun(command) {
  const script = 'start=$EPOCHREALTIME; env time -f %M "$@" >/dev/null && echo $start $EPOCHREALTIME';
  const { stdout, stderr } = runOrThrow("bash", ["-c", script, "bash", ...command]);
  const [start, end] = stdout.split(" ").map(Number);
  return { seconds: end - start, kilobytes: Number(stderr.trim().split("\n").at(-1)) };
}

function measure(program, args, { runs, output }) {
  const samples = [];
  for (let spent = 0; samples.length < runs && spent < PATIENCE_SECONDS; spent += samples.at(-1).seconds) {
    samples.push(measureRun([program, ...args, "-o", output]));
  }
  const least = (key) => Math.min(...samples.map((sample) => sample[key]));
  return { ...measureSizes(readFileSync(output)), seconds: least("seconds"), kilobytes: least("kilobytes") };
}

function compare(module, settings) {
  const args = [module, ...chooseFeatures(settings.peer, module), ...settings.arguments];
  const theirs = measure(settings.peer, args, settings);
  const ours = measure(settings.tool, args, settings);
  if (WebAssembly.validate(readFileSync(module)) && !WebAssembly.validate(readFileSync(settings.output))) {
    throw new Error("our output is invalid");
  }
  return { module, ours, theirs };
}

const ratioOf = (key) => (row) => row.ours[key] / row.theirs[key];
const FIGURES = {
  bytes: (row) => row.ours.size.toFixed(0),
  ms: (row) => (row.ours.seconds * 1000).toFixed(1),
  MB: (row) => (row.ours.kilobytes / 1024).toFixed(1),
};
const RATIOS = {
  code: ratioOf("code"),
  size: ratioOf("size"),
  gzip: ratioOf("gzip"),
  brotli: ratioOf("brotli"),
  speedup: (row) => row.theirs.seconds / row.ours.seconds,
  memory: ratioOf("kilobytes"),
};

function printLine(label, cells) {
  console.log(label.padEnd(36) + cells.map((cell) => cell.padStart(10)).join(""));
}

function printRow(row) {
  const figures = Object.values(FIGURES).map((figure) => figure(row));
  printLine(basename(row.module), [...figures, ...Object.values(RATIOS).map((ratio) => ratio(row).toFixed(3))]);
}

function printSummary(label, rows, summarize) {
  const cells = Object.entries(RATIOS).map(([name, ratio]) => {
    const values = rows.map(ratio).filter((value) => value > 0 && Number.isFinite(value));
    return summarize(values, name).toFixed(3);
  });
  printLine(label, [...Object.keys(FIGURES).map(() => ""), ...cells]);
}

function readSettings() {
  const words = process.argv.slice(2);
  const cut = words.includes("--") ? words.indexOf("--") : words.length;
  const { values, positionals } = parseArgs({
    args: words.slice(0, cut),
    allowPositionals: true,
    options: {
      peer: { type: "string", default: "wasm-opt" },
      tool: { type: "string", default: join(import.meta.dirname, "../../build/wasm-opt-c") },
      runs: { type: "string", default: "5" },
      json: { type: "boolean", default: false },
    },
  });
  const modules = positionals.flatMap(findModules);
  const runs = Number(values.runs);
  if (modules.length === 0) throw new Error("no modules");
  if (!(runs >= 1)) throw new Error("--runs takes a positive number");
  for (const program of [values.tool, values.peer]) runOrThrow(program, ["--version"]);
  return { ...values, modules, runs, arguments: cut < words.length ? words.slice(cut + 1) : ["-O2"] };
}

let settings;
try {
  settings = readSettings();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(1);
}
const scratch = mkdtempSync(join(tmpdir(), "wasm-opt-c-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
settings.output = join(scratch, "output.wasm");

const rows = [];
if (!settings.json) printLine(settings.arguments.join(" "), Object.keys({ ...FIGURES, ...RATIOS }));
for (const module of settings.modules) {
  try {
    rows.push(compare(module, settings));
    if (!settings.json) printRow(rows.at(-1));
  } catch (error) {
    console.error(`${module}: ${error.message}`);
    process.exitCode = 1;
  }
}

if (settings.json) {
  console.log(JSON.stringify(rows, null, 2));
} else if (rows.length > 0) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  printSummary("geometric mean", rows, (values) => Math.exp(sum(values.map(Math.log)) / values.length));
  printSummary("worst", rows, (values, name) => (name === "speedup" ? Math.min : Math.max)(...values));
}
