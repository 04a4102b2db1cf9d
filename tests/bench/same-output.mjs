#!/usr/bin/env node
// Shows that two builds write the same bytes, as a change that only rearranges code must, and compares
// their time and memory.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { generate } from "../fuzz/generator/generate.mjs";
import { chooseArguments, chooseLowering } from "../fuzz/harness/arguments.mjs";
import { Optimizer } from "../fuzz/harness/optimizer.mjs";
import { encode } from "../fuzz/program/encode.mjs";

const USAGE = `Usage: node tests/bench/same-output.mjs [OPTION...] BUILD BUILD [MODULE...]

Each BUILD is a folder with the targets wasm-opt-c and fuzz-server.

  --corpus FOLDER  also take the modules that its manifests list; those from npm are under $CORPUS_NPM
  --pass-mb N      run each pass, and -g, on the modules of up to N megabytes (1)
  --level-mb N     run each level on those of up to N megabytes (all)
  --seeds N        run this many programs of the fuzzer (20000)`;

const LEVELS = [["-O1"], ["-O2"], ["-O3"], ["-O4"], ["-Os"], ["-Oz"]];
const VARIANTS = [["-g", "-O2"], ["-Oz", "--optimize-for=download"], ["--closed-world", "-tnh", "-Oz"]];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpus: { type: "string" },
    "pass-mb": { type: "string", default: "1" },
    "level-mb": { type: "string", default: "Infinity" },
    seeds: { type: "string", default: "20000" },
  },
});
if (positionals.length < 2) {
  console.error(USAGE);
  process.exit(1);
}
const builds = positionals.slice(0, 2);
const servers = builds.map((build) => join(build, "tests/fuzz/fuzz-server"));
let [runs, differences] = [0, 0];

/** @param {string} what @param {string[]} digests */
function compare(what, [before, after]) {
  runs++;
  if (before === after) return;
  differences++;
  console.log(`differs: ${what}`);
}

/** @param {...(Buffer | string)} parts */
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

/** @param {string} folder @returns {string[]} */
function corpusModules(folder) {
  const list = (/** @type {string} */ manifest, /** @type {string} */ base) =>
    JSON.parse(readFileSync(join(folder, manifest), "utf8")).map(({ file }) => resolve(base, file));
  return [...list("modules-built.json", folder), ...list("modules-npm.json", process.env.CORPUS_NPM ?? folder)].filter(existsSync);
}

/** @param {string} build @param {string[]} words */
function optimize(build, words) {
  const command = ["-f", "\n%U %S %M", join(build, "wasm-opt-c"), "-q", "-o", "-", ...words];
  const { stdout, stderr, status } = spawnSync("/usr/bin/time", command, { maxBuffer: 2 ** 31 });
  const [user, system, kilobytes] = stderr.toString().trim().split("\n").at(-1).split(" ").map(Number);
  return { digest: digest(stdout, String(status)), seconds: user + system, kilobytes };
}

/** @param {string[]} modules */
function compareModules(modules) {
  const passes = execFileSync(servers[0], ["--list-passes"], { encoding: "utf8" }).match(/^[^=\n]+$/gm);
  const totals = builds.map(() => ({ seconds: 0, kilobytes: 0 }));
  for (const module of modules) {
    const fits = (/** @type {string} */ limit) => statSync(module).size <= 1e6 * Number(limit);
    const lines = [
      ...(fits(options["level-mb"]) ? LEVELS : []),
      ...(fits(options["pass-mb"]) ? [...VARIANTS, ...passes.map((pass) => [`--${pass}`])] : []),
    ];
    for (const words of lines) {
      const results = builds.map((build) => optimize(build, [module, ...words]));
      compare(`${module} ${words.join(" ")}`, results.map((result) => result.digest));
      for (const [index, result] of LEVELS.includes(words) ? results.entries() : []) {
        totals[index].seconds += result.seconds;
        totals[index].kilobytes += result.kilobytes;
      }
    }
  }
  const ratio = (/** @type {string} */ key) => (totals[1][key] / totals[0][key]).toFixed(3);
  if (modules.length > 0) console.log(`at the levels, the second takes ${ratio("seconds")} of the time and ${ratio("kilobytes")} of the memory`);
}

async function compareSeeds() {
  const optimizers = servers.map((server) => new Optimizer(server));
  for (let seed = 0; seed < Number(options.seeds); seed++) {
    const program = generate(seed, {});
    const words = chooseArguments(seed, program, optimizers[0].passes, chooseLowering(seed, program) ?? []);
    const bytes = encode(program);
    const replies = await Promise.all(optimizers.map((optimizer) => optimizer.run(words, bytes)));
    compare(`seed ${seed} ${words.join(" ")}`, replies.map(({ error, output = "" }) => digest(error, output)));
  }
  for (const optimizer of optimizers) optimizer.close();
}

compareModules([...positionals.slice(2), ...(options.corpus ? corpusModules(options.corpus) : [])]);
await compareSeeds();
console.log(`${runs} runs, ${differences} with a difference`);
process.exitCode = differences === 0 && runs > 0 ? 0 : 1;
