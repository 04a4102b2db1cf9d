// The corpus in ../shared, as the scripts of this folder need it.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const root = resolve(import.meta.dirname, "../../../shared/corpus");

/** @param {string} name */
const readJson = (name) => JSON.parse(readFileSync(resolve(root, name), "utf8"));

/**
 * @typedef {object} CorpusModule
 * @property {string} name
 * @property {string} path
 * @property {string[]} settings Its features, and whatever else every run of it is given.
 * @property {string[] | null} release The arguments that its own toolchain passes.
 * @property {number} code Bytes.
 * @property {Record<string, {seconds: number}>} reference wasm-opt's figures, by level.
 */

/**
 * Smallest first. Those from npm are left out unless CORPUS_NPM says where they are.
 * @param {string} pattern For the names.
 * @param {number} megabytes Of code, at most.
 * @returns {CorpusModule[]}
 */
export function corpusModules(pattern, megabytes) {
  const references = readJson("reference.json");
  const bases = { "modules-built.json": root, "modules-npm.json": process.env.CORPUS_NPM };
  return Object.entries(bases)
    .flatMap(([manifest, base]) =>
      (base ? readJson(manifest) : []).map((module) => ({
        name: module.name,
        path: resolve(base, module.file),
        settings: [...(module.features ?? []), ...(module.extra_args ?? [])],
        release: module.release_args,
        code: references[module.name]?.input.code ?? 0,
        reference: references[module.name] ?? {},
      })),
    )
    .filter((module) => new RegExp(pattern).test(module.name) && module.code <= megabytes * 1e6)
    .sort((a, b) => a.code - b.code);
}

/**
 * Runs a program on a module, and throws the result away.
 * @param {string} program
 * @param {CorpusModule} module
 * @param {string[]} words
 * @param {string} output
 * @returns {{status: number | null, log: string, seconds: number}} The time is the processor's.
 */
export function runOn(program, module, words, output) {
  const command = [program, module.path, ...module.settings, ...words, "-o", output];
  const script = 'TIMEFORMAT="%U %S"; { time "$@" 2>&3; } 3>&2 2>&1';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], {
    encoding: "utf8",
  });
  const [user, system] = stdout.trim().split("\n").at(-1).split(" ").map(Number);
  return { status, log: stderr, seconds: user + system };
}
