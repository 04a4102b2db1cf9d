#!/usr/bin/env node
// Runs the corpus's workloads on our output and on wasm-opt's, and counts what each executes.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `usage: executed.mjs [OPTION...] [-- ARGUMENT...]
  --tool PATH      our program; build/wasm-opt-c by default
  --peer PATH      the wasm-opt to compare with
  --cache FOLDER   keep the peer's outputs there, for later runs
  --corpus FOLDER  ../shared/corpus by default; CORPUS_NPM is where its npm modules are
  --level NAME     O3 by default
  --only REGEXP, --group REGEXP   choose modules
  --profile N      list the N functions of our output that execute most
  --time FLAG      also time both outputs, best of five, under that flag of node; repeatable
  ARGUMENT         for our program alone`;

const { values: options, positionals: ownWords } = parseArgs({
  allowPositionals: true,
  options: {
    tool: { type: "string", default: "build/wasm-opt-c" },
    peer: { type: "string" },
    cache: { type: "string" },
    corpus: { type: "string", default: "../shared/corpus" },
    level: { type: "string", default: "O3" },
    only: { type: "string", default: "" },
    group: { type: "string", default: "fresh|gc" },
    profile: { type: "string", default: "0" },
    time: { type: "string", multiple: true, default: [] },
    help: { type: "boolean" },
  },
});
if (options.help || !process.env.CORPUS_NPM) {
  console.error(USAGE);
  process.exit(1);
}

const TALLIES = ["instructions", "calls", "indirect", "casts", "allocations"];
const corpus = resolve(options.corpus);
const scratch = mkdtempSync(join(tmpdir(), "executed-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

function run(command, words, settings = {}) {
  const result = spawnSync(command, words, { encoding: "utf8", maxBuffer: 1 << 28, ...settings });
  if (result.status !== 0) throw new Error(`${command}: ${result.error ?? result.stderr.slice(0, 500)}`);
  return result.stdout;
}

function optimize(tool, module, output, more = []) {
  run(tool, [module.path, ...module.features, ...(module.extra_args ?? []), `-${options.level}`, ...more, "-o", output]);
  return output;
}

function peerOutput(module) {
  const folder = options.cache ?? scratch;
  mkdirSync(folder, { recursive: true });
  const path = resolve(folder, `${module.name}-${options.level}.wasm`);
  return existsSync(path) ? path : optimize(options.peer, module, path);
}

function runWorkload(module, path, flags, env = process.env) {
  const words = module.run.map((word) => word.replace("{wasm}", path));
  return run(process.execPath, [...flags, ...words], { cwd: corpus, env });
}

function count(module, path, more = []) {
  const [counting, file] = [join(scratch, "counting.wasm"), join(scratch, "counts")];
  run(options.tool, [path, "-all", "--strip-dwarf", "--count-execution", ...more, "-o", counting]);
  writeFileSync(file, "");
  const preload = ["--import", new URL("counters.mjs", import.meta.url).href];
  const printed = runWorkload(module, counting, preload, { ...process.env, COUNTS: file });
  const counts = {};
  for (const line of readFileSync(file, "utf8").trim().split("\n")) {
    for (const [key, value] of Object.entries(JSON.parse(line))) counts[key] = (counts[key] ?? 0) + value;
  }
  return { counts, printed };
}

function timeRatio(module, paths, flag) {
  const best = [Infinity, Infinity];
  for (let round = 0; round < 10; round++) {
    const start = performance.now();
    runWorkload(module, paths[round % 2], [flag]);
    best[round % 2] = Math.min(best[round % 2], performance.now() - start);
  }
  return best[0] / best[1];
}

function printProfile(counts) {
  const functions = Object.entries(counts).filter(([key]) => !TALLIES.includes(key));
  for (const [name, executed] of functions.sort((a, b) => b[1] - a[1]).slice(0, Number(options.profile))) {
    console.log(`  ${((100 * executed) / counts.instructions).toFixed(1).padStart(5)}%  ${JSON.stringify(name)}`);
  }
}

function printRow(label, cells) {
  const format = (cell) => (typeof cell === "number" ? (Number.isFinite(cell) ? cell.toFixed(3) : "") : cell);
  console.log(label.padEnd(24) + cells.map((cell) => format(cell).padStart(15)).join(""));
}

// Our counts in millions, or with a peer their ratios, and then those of the times.
function measure(module) {
  const profiles = options.profile !== "0";
  const ours = optimize(options.tool, module, join(scratch, "ours.wasm"), [...ownWords, ...(profiles ? ["-g", "--strip-dwarf"] : [])]);
  const { counts, printed } = count(module, ours, profiles ? ["--pass-arg=count-each-function@1"] : []);
  if (printed !== runWorkload(module, module.path, [])) throw new Error(`${module.name} prints something else`);
  const theirs = options.peer && peerOutput(module);
  const divisors = theirs && count(module, theirs).counts;
  const cells = TALLIES.map((key) => counts[key] / (theirs ? divisors[key] : 1e6));
  cells.push(statSync(ours).size / (theirs ? statSync(theirs).size : 1e6));
  if (theirs) cells.push(...options.time.map((flag) => timeRatio(module, [ours, theirs], flag)));
  printRow(module.name, cells);
  printProfile(counts);
  return { group: module.group, cells };
}

const listed = (manifest, base) =>
  JSON.parse(readFileSync(join(corpus, manifest), "utf8")).map((module) => ({ ...module, path: resolve(base, module.file) }));
const modules = [...listed("modules-built.json", corpus), ...listed("modules-npm.json", process.env.CORPUS_NPM)].filter(
  ({ name, group, run }) => run && new RegExp(options.only).test(name) && new RegExp(options.group).test(group),
);

printRow(options.peer ? `${options.level}, over the peer` : `${options.level}, in millions`, [...TALLIES, "bytes", ...options.time]);
for (const [group, rows] of Object.entries(Object.groupBy(modules.map(measure), ({ group }) => group))) {
  const means = rows[0].cells.map((_, column) => {
    const values = rows.map(({ cells }) => cells[column]).filter((value) => value > 0 && Number.isFinite(value));
    return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
  });
  printRow(`mean of ${group}`, means);
}
