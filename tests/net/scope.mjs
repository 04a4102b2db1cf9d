// What the two measures of the tests are taken on, and what they share.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

/**
 * Sorted paths, from the root.
 * @param {string} folder
 * @param {RegExp} pattern
 */
export function filesIn(folder, pattern) {
  if (!existsSync(join(ROOT, folder))) return [];
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`)
    .sort();
}

const PASSES = ["deduplicate", "function", "gc", "interprocedural", "layout"];

// Debugging aids, and passes that no -O level runs.
const LEFT_OUT =
  /\/(verify\w*|dump|trace|variable_\w+|optimize_stack_ir|roundtrip|global_effects|type_ssa|monomorphize|inline_main|no_inline|strip)\.c$/;

// The lifter, the back end and the passes of the -O levels.
export const SOURCES = ["src/ir", "src/backend", ...PASSES.map((name) => `src/passes/${name}`)]
  .flatMap((folder) => filesIn(folder, /\.c$/))
  .filter((path) => !LEFT_OUT.test(path));

export const FILE_TESTS = filesIn("tests/passes", /\.wat$/);
export const CORPUS = filesIn("../shared/corpus/wasm", /\.wasm$/);

// For the mutating fuzzer.
export const SEEDS = [
  ...FILE_TESTS,
  ...["cases", "missed"].flatMap((name) => filesIn(`../shared/${name}`, /\.wat$/)),
  ...CORPUS,
];

/**
 * Builds the two fuzzers, and any other targets.
 * @param {string} source
 * @param {string} folder
 * @param {string[]} definitions
 * @param {string[]} targets
 */
export function build(source, folder, definitions, targets = []) {
  const quick = ["CMAKE_BUILD_TYPE=Release", "CMAKE_C_FLAGS_RELEASE=-O1", "WASM_OPT_C_LTO=OFF"];
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  const cmake = (/** @type {string[]} */ ...words) =>
    execFileSync("cmake", words, { stdio: ["ignore", "ignore", "inherit"] });
  cmake("-S", source, "-B", folder, ...[...quick, ...definitions].map((word) => `-D${word}`));
  cmake("--build", folder, "--parallel", jobs, "--target", "mutate", "fuzz-server", ...targets);
}
