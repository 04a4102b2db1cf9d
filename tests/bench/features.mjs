#!/usr/bin/env node
// Times each feature as a whole command, beside a wasm-opt, and prints how many times as fast we are.
//
//   node tests/bench/features.mjs [--peer PATH] [--tool PATH] [--only REGEXP] [--also PASS]... MODULE...

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";

const { values: options, positionals: modules } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: "string", default: "wasm-opt" },
    tool: { type: "string", default: "build/wasm-opt-c" },
    only: { type: "string", default: "" },
    also: { type: "string", multiple: true, default: [] },
  },
});

const scratch = mkdtempSync(join(tmpdir(), "wasm-opt-c-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const [text, output] = ["input.wat", "output"].map((name) => join(scratch, name));

// wasm-opt would spend its time on DWARF that nobody asked for.
const running = (...words) => (module) => [module, "--strip-dwarf", ...words];

function assembling(module) {
  spawnSync(options.tool, ["--strip-dwarf", module, "-o", text]);
  return [text];
}

const COMMANDS = ["-O1", "-O3", "-Os", "-O2 -g", "--memory-packing", "--precompute-propagate", "--gufa", "--asyncify"];
const FEATURES = [
  ["no passes", running()],
  ["printing", running("-S")],
  ["assembling", assembling],
  ...[...COMMANDS, ...options.also.map((pass) => `--${pass}`)].map((line) => [line, running(...line.split(" "))]),
];

// A small shell does the timing: starting a process from node costs milliseconds.
const STOPWATCH = `for ((i = 0, spent = 0, least = 1 << 40; i < 20 && spent < 300000; i++)); do
  start=\${EPOCHREALTIME/./}; "$@" &>/dev/null || exit; time=$((\${EPOCHREALTIME/./} - start))
  ((spent += time, least = time < least ? time : least))
done; echo $least`;

// The least wall time in microseconds, or NaN if the program refuses the module.
function measure(program, words) {
  const command = ["-c", STOPWATCH, "stopwatch", program, "-all", "-q", ...words, "-o", output];
  const { status, stdout } = spawnSync("bash", command, { env: { ...process.env, LC_ALL: "C" } });
  return status === 0 ? Number(stdout) : NaN;
}

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

console.log("| Feature | Modules | Speedup | Best | Worst |\n| --- | ---: | ---: | ---: | --- |");
for (const [name, wordsFor] of FEATURES.filter(([name]) => name.match(options.only))) {
  const rows = modules
    .map((module) => {
      const words = wordsFor(module);
      return { module, speedup: measure(options.peer, words) / measure(options.tool, words) };
    })
    .filter(({ speedup }) => !Number.isNaN(speedup))
    .sort((a, b) => a.speedup - b.speedup);
  if (rows.length === 0) continue;
  const [mean, best, worst] = [geometricMean(rows.map((row) => row.speedup)), rows.at(-1).speedup, rows[0].speedup].map(
    (value) => `${value.toFixed(1)}x`,
  );
  console.log(`| ${name} | ${rows.length} | ${mean} | ${best} | ${worst}, ${basename(rows[0].module, ".wasm")} |`);
}
