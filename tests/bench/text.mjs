#!/usr/bin/env node
// Compares wasm-opt-c with a wasm-opt at printing and at assembling the text format.
//
//   node tests/bench/text.mjs [--peer PATH] [--tool PATH] MODULE...

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";

const { values: options, positionals: modules } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: "string", default: "wasm-opt" },
    tool: { type: "string", default: "build/wasm-opt-c" },
  },
});

const scratch = mkdtempSync(join(tmpdir(), "wasm-opt-c-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// The shell's clock counts milliseconds, so a quick command is timed over several runs.
const STOPWATCH = `TIMEFORMAT='%3U %3S'; { time for ((i = 0; i < $0; i++)); do "$@" 2>/dev/null || exit; done; } 2>&1`;

// Processor time in milliseconds, which other load on the machine disturbs less than wall time.
function measure(program, args) {
  const timeRuns = (count) => {
    const env = { ...process.env, LC_ALL: "C" };
    const times = execFileSync("bash", ["-c", STOPWATCH, `${count}`, program, "-all", "-q", ...args], { env });
    const [user, system] = times.toString().split(" ").map(Number);
    return ((user + system) * 1000) / count;
  };
  const first = timeRuns(1);
  return first > 500 ? first : Math.min(first + 1, timeRuns(Math.min(20, Math.ceil(500 / (first + 1)))));
}

const printRow = (label, cells) => console.log(label.padEnd(36) + cells.map((cell) => `${cell}`.padStart(11)).join(""));

printRow("module", ["text bytes", "print ms", "speedup", "read ms", "speedup"]);
const text = join(scratch, "ours.wat");
const rows = modules.map((module) => {
  execFileSync(options.tool, ["-q", module, "-o", text]);
  const directions = [[module, "-S"], [text]].map((args) => {
    const [ours, theirs] = [options.tool, options.peer].map((program) => measure(program, [...args, "-o", join(scratch, "output")]));
    return { ours, speedup: theirs / ours };
  });
  const cells = directions.flatMap(({ ours, speedup }) => [ours.toFixed(1), speedup.toFixed(1)]);
  printRow(basename(module), [statSync(text).size, ...cells]);
  return directions.map(({ speedup }) => speedup);
});

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
for (const [label, summarize] of [["geometric mean", geometricMean], ["worst", (values) => Math.min(...values)]]) {
  printRow(label, ["", ...[0, 1].flatMap((side) => ["", summarize(rows.map((row) => row[side])).toFixed(1)])]);
}
