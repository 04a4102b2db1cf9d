#!/usr/bin/env node
// Runs `--check` on the corpus: the share that it compares, and its processor time. Exits with 1 at
// any alarm.
//
//   corpus.mjs [--program PATH] [--level O2|Oz|release] [--only REGEXP] [--max-mb N] [--peer PATH]
//
// The peer is timed on the modules of up to 1 MB. For the others, and without it, its time is that
// in reference.json, which is wall time on two cores and so less than its processor time.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { corpusModules, runOn } from "./modules.mjs";

const { values: options } = parseArgs({
  options: {
    program: { type: "string", default: "build/wasm-opt-c" },
    level: { type: "string", default: "O2" },
    only: { type: "string", default: "" },
    "max-mb": { type: "string", default: "Infinity" },
    peer: { type: "string" },
  },
});

const scratch = mkdtempSync(join(tmpdir(), "check-"));
const output = join(scratch, "out.wasm");
const shares = [];
const ratios = [];
for (const module of corpusModules(options.only, Number(options["max-mb"]))) {
  const words = options.level === "release" ? module.release : [`-${options.level}`];
  if (!words) continue;
  const { status, log, seconds } = runOn(options.program, module, [...words, "--check"], output);
  if (status !== 0) {
    console.log(`${module.name}: exit ${status}\n${log}`);
    process.exitCode = 1;
    continue;
  }
  const figures = [...log.matchAll(/([\d.]+)% of (\d+) instructions/g)];
  const total = figures.reduce((sum, match) => sum + Number(match[2]), 0);
  const share = figures.reduce((sum, match) => sum + (match[1] * match[2]) / total, 0);
  const peer =
    options.peer && module.code !== 0 && module.code <= 1e6
      ? runOn(options.peer, module, words, output).seconds
      : module.reference[options.level]?.seconds;
  shares.push(share);
  if (peer) ratios.push(seconds / peer);
  const ratio = peer ? `${(seconds / peer).toFixed(2)} of the peer's` : "";
  console.log(`${module.name.padEnd(24)} ${share.toFixed(1)}%  ${seconds.toFixed(2)} s  ${ratio}`);
}
const mean = (numbers) => numbers.reduce((a, b) => a + b, 0) / numbers.length;
console.log(
  `compared: mean ${mean(shares).toFixed(1)}%, worst ${Math.min(...shares).toFixed(1)}%; ` +
    `time: geometric mean ${Math.exp(mean(ratios.map(Math.log))).toFixed(2)} of the peer's`,
);
if (!process.exitCode) rmSync(scratch, { recursive: true });
