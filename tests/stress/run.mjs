#!/usr/bin/env node
// Looks for cliffs: runs the program on each shape at two sizes, with a stack of 1 MB.
//
//   node tests/stress/run.mjs [--tool PATH] [--size N] [--seconds S] [--keep DIR] [--once | --counted]
//                             [REGEXP]
//
// A run fails if the program does, if the result is invalid, swollen or behaves differently, or if
// ten times the size takes over 25 times the CPU time, the memory or the output. --once runs only
// --size, and times nothing. --counted takes the steps that a program with counter.c reports in
// place of time and memory, so its verdict is the same on any machine, and it runs no result. Timed
// runs need GNU time.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";

import control from "./shapes/control.mjs";
import debug from "./shapes/debug.mjs";
import entities from "./shapes/entities.mjs";
import objects from "./shapes/objects.mjs";
import values from "./shapes/values.mjs";

setFlagsFromString("--liftoff-only"); // The engine's optimizer has cliffs of its own.

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tool: { type: "string", default: "build/wasm-opt-c" },
    size: { type: "string", default: "100000" }, // A multiple of 2,000; of 200 with --once.
    seconds: { type: "string", default: "30" }, // Of CPU, for one run.
    keep: { type: "string" },
    once: { type: "boolean" },
    counted: { type: "boolean" },
  },
});
const USUAL_FLAGS = ["-O4", "--closed-world --gufa -Oz"];
const MOST_GROWTH = 25;
const MOST_SWELLING = 3; // Of the module, under the usual flags.
// Less than this counts as this. Budgets give a small function a few million steps for free.
const NOISE = { ...(options.counted ? { megasteps: 2 } : { seconds: 0.015, megabytes: 0 }), kilobytes: 4 };
const folder = resolve(options.keep ?? mkdtempSync(join(tmpdir(), "stress-")));
mkdirSync(folder, { recursive: true });

// Runs the program in the folder, and returns its output and what it took.
function optimize(input, flags) {
  const timer = options.once || options.counted ? [] : ["/usr/bin/time", "-f", "%U %S %M", "-o", "usage"];
  const command = [...timer, resolve(options.tool), input, "-all", ...flags.split(" ").filter(Boolean), "-o", "output"];
  const script = `ulimit -s 1024; ulimit -t ${Number(options.seconds)}; exec "$@" > /dev/null`;
  const { status, stderr } = spawnSync("sh", ["-c", script, "sh", ...command], { cwd: folder });
  if (status !== 0) throw new Error(`${input}: exit ${status} ${String(stderr).slice(0, 200).trim()}`);
  const output = readFileSync(join(folder, "output"));
  const kilobytes = output.length / 1024;
  if (options.once) return { output };
  if (options.counted) return { output, kilobytes, megasteps: String(stderr).match(/^steps: (\d+)$/m)[1] / 1e6 };
  const [user, system, resident] = readFileSync(join(folder, "usage"), "utf8").split(" ").map(Number);
  return { output, seconds: user + system, megabytes: resident / 1024, kilobytes };
}

// A digest of what `run` shows, returns and stores.
function behaviour(module) {
  let digest = 1;
  const see = (value) => (digest = Math.imul(digest ^ value, 0x01000193) + 1) >>> 8;
  const host = new Proxy({ base: 3, wide: (...all) => all }, { get: (known, name) => known[name] ?? see });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module), { host, env: host });
  for (const argument of exports.run ? [0, 1, 5, 1000] : []) {
    try {
      see(exports.run(argument));
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      see(-1);
    }
  }
  // The upper part holds the linear stack.
  if (exports.memory) new Int32Array(exports.memory.buffer, 0, 1 << 16).forEach(see);
  return digest;
}

// Text, and what needs another host, is validated by the program alone.
const CHANGES_INTERFACE = /-S|--(safe-heap|log-execution|legalize|minify|eval-ctors|spill|string)/;

function prepare(name, make, size) {
  const made = make(size);
  const { module, flags = [], files = {} } = made.module ? made : { module: made };
  const path = `${name}-${size}.${typeof module === "string" ? "wat" : "wasm"}`;
  for (const [file, contents] of Object.entries({ ...files, [path]: module })) writeFileSync(join(folder, file), contents);
  const plain = optimize(path, "").output;
  const expected = made.isBeyondEngine || options.counted ? null : behaviour(plain);
  return { path, flags: [...USUAL_FLAGS, ...flags], expected, plainSize: plain.length };
}

function measure({ path, flags, expected, plainSize }, index) {
  const run = optimize(path, flags[index]);
  if (expected !== null && !CHANGES_INTERFACE.test(flags[index]) && behaviour(run.output) !== expected) {
    throw new Error(`${path}: behaviour changed`);
  }
  if (index < USUAL_FLAGS.length && run.output.length > MOST_SWELLING * plainSize) {
    throw new Error(`${path}: grew from ${plainSize} to ${run.output.length} bytes`);
  }
  return run;
}

function judge([small, large]) {
  if (options.once) return "";
  const line = Object.keys(NOISE).map((unit) => `${small[unit].toFixed(2)} -> ${large[unit].toFixed(2)} ${unit}`).join(", ");
  if (Object.entries(NOISE).some(([unit, least]) => large[unit] > MOST_GROWTH * Math.max(small[unit], least))) {
    throw new Error(`not linear: ${line}`);
  }
  return line;
}

const counts = { passed: 0, failed: 0 };
function attempt(title, action) {
  try {
    return action();
  } catch (error) {
    console.log(`FAILED ${title}: ${error.message}`);
    counts.failed++;
  }
}

const sizes = options.once ? [Number(options.size)] : [options.size / 10, Number(options.size)];
for (const [name, make] of Object.entries({ ...objects, ...entities, ...values, ...control, ...debug })) {
  if (!new RegExp(positionals[0] ?? "").test(name)) continue;
  const inputs = attempt(name, () => sizes.map((size) => prepare(name, make, size)));
  inputs?.[0].flags.forEach((flags, index) => {
    const title = `${name} ${flags.slice(0, 40)}`;
    attempt(title, () => {
      const line = judge(inputs.map((input) => measure(input, index)));
      if (line) console.log(`${title}: ${line}`);
      counts.passed++;
    });
  });
}
if (!options.keep) rmSync(folder, { recursive: true });
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed === 0 && counts.passed > 0 ? 0 : 1;
