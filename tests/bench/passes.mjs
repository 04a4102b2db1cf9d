#!/usr/bin/env node
// Measures what each pass of a level saves and costs, and prints a Markdown table.
//
//   node tests/bench/passes.mjs [--tool PATH] [--level Oz] MODULE...
//
// A pass's saving is how much larger the output is under --skip-pass, as a geometric mean. Its cost
// is its share of what --time-passes reports on one thread, as a mean.

import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const { values: options, positionals: modules } = parseArgs({
  allowPositionals: true,
  options: {
    tool: { type: "string", default: "build/wasm-opt-c" },
    level: { type: "string", default: "O2" },
  },
});

function optimize(module, ...more) {
  const words = [module, `-${options.level}`, "--strip-debug", "-q", "-j", "1", "-o", "-", ...more];
  const { status, stdout, stderr } = spawnSync(options.tool, words, { maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(`${module}: ${stderr}`);
  return { size: stdout.length, gzip: gzipSync(stdout).length, log: stderr.toString() };
}

const rows = new Map();
for (const module of modules) {
  const whole = optimize(module, "--time-passes");
  const times = new Map();
  for (const [, name, time] of whole.log.matchAll(/^(\S+|\(.*\)) +([\d.]+) +\d+( .*)?$/gm)) {
    times.set(name, (times.get(name) ?? 0) + Number(time));
  }
  const total = [...times.values()].reduce((a, b) => a + b);
  for (const [name, time] of times) {
    if (!rows.has(name)) rows.set(name, { size: 0, gzip: 0, share: 0 });
    const row = rows.get(name);
    const without = name.startsWith("(") ? whole : optimize(module, `--skip-pass=${name}`);
    row.size += Math.log(without.size / whole.size) / modules.length;
    row.gzip += Math.log(without.gzip / whole.gzip) / modules.length;
    row.share += time / total / modules.length;
  }
}

const percent = (fraction, digits) => `${(100 * fraction).toFixed(digits)}%`;
console.log("| Pass | Saves | After gzip | Share of time |\n| --- | ---: | ---: | ---: |");
for (const [name, { size, gzip, share }] of rows) {
  const savings = [size, gzip].map((mean) => (name.startsWith("(") ? "" : percent(Math.expm1(mean), 2)));
  console.log(`| ${name} | ${savings.join(" | ")} | ${percent(share, 1)} |`);
}
