// How many of the optimizer's branches the two differential fuzzers take, by gcov.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, SEEDS, SOURCES, build, filesIn } from "./scope.mjs";

const USAGE = `usage: node tests/net/coverage.mjs [OPTION...]

  --mutants N    how many mutants (default: 60000)
  --programs N   how many generated programs (default: 6000)
  --seed N       where both start (default: 0)
  --add          add to the counts of the last run
  --missed       list each line with a branch that was never taken`;

const FOLDER = "build-coverage";
const LEAST_SHARE = 0.95;

const { values: options } = parseArgs({
  options: {
    mutants: { type: "string", default: "60000" },
    programs: { type: "string", default: "6000" },
    seed: { type: "string", default: "0" },
    add: { type: "boolean" },
    missed: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

function fuzz() {
  const run = (/** @type {string} */ program, /** @type {string[]} */ ...words) =>
    execFileSync(program, [...words], { stdio: "inherit" });
  const findings = ["--findings", FOLDER];
  if (options.mutants !== "0") {
    const range = ["--seed", options.seed, "--count", options.mutants];
    run(`${FOLDER}/tests/mutate/mutate`, ...findings, ...range, ...SEEDS);
  }
  const range = ["--first", options.seed, "--count", options.programs];
  const server = ["--server", `${FOLDER}/tests/fuzz/fuzz-server`];
  run(process.execPath, "tests/fuzz/fuzz.mjs", ...findings, ...range, ...server);
}

/**
 * Not those of the inline functions that it takes from headers.
 * @param {string} source
 * @returns {{line_number: number, branches: {count: number}[]}[]}
 */
function linesOf(source) {
  const notes = `${FOLDER}/CMakeFiles/wasm_opt_c_internal.dir/${source}.gcno`;
  const output = execFileSync("gcov", ["--branch-probabilities", "--json-format", "--stdout", notes], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: ["ignore", "pipe", "ignore"],
  });
  return JSON.parse(output).files.find(({ file }) => file.endsWith(source))?.lines ?? [];
}

function report() {
  let [taken, total] = [0, 0];
  for (const source of SOURCES) {
    const text = readFileSync(source, "utf8").split("\n");
    for (const { line_number: line, branches } of linesOf(source)) {
      const missed = branches.filter(({ count }) => count === 0).length;
      total += branches.length;
      taken += branches.length - missed;
      if (options.missed && missed > 0) {
        console.log(`${source}:${line}: ${missed} of ${branches.length}: ${text[line - 1].trim()}`);
      }
    }
  }
  const share = ((100 * taken) / total).toFixed(1);
  console.log(`${share}% of ${total} branches taken in ${SOURCES.length} files`);
  process.exitCode = taken >= LEAST_SHARE * total ? 0 : 1;
}

process.chdir(ROOT);
build(ROOT, join(ROOT, FOLDER), ["WASM_OPT_C_GUIDED=ON", "WASM_OPT_C_GCOV=ON"]);
if (!options.add) for (const counts of filesIn(FOLDER, /\.gcda$/)) rmSync(counts);
fuzz();
report();
