// Removes a sample of the optimizer's guards, one at a time, and sees what notices. They all go into
// one build, each behind a switch. survivors.txt says why those that nothing notices are harmless.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { addSwitches, findGuards } from "./find_guards.mjs";
import { CORPUS, FILE_TESTS, ROOT, SEEDS, SOURCES, build, filesIn } from "./scope.mjs";

const USAGE = `usage: node tests/net/guards.mjs [OPTION...] [NUMBER...]

  --count N      how many guards to sample (default: 150)
  --seed N       which sample (default: 0)
  --mutants N    for each guard that the file tests miss (default: 3000)
  --programs N   likewise, of the generator (default: 200)
  --all          also try the guards that survivors.txt lists
  --list         only list the sample

Each NUMBER picks one guard of the sample.`;

const FOLDER = "build-guards";
const PROGRAM = `${FOLDER}/wasm-opt-c`;
const LOG = `${FOLDER}/met.log`;
const LARGEST_CHECKED = 200_000;

// Those of tests/cli that are about what the optimizer writes.
const CLI_TESTS = /^(debugging|dwarf|harm|memory_packing|module_passes|source_map|values)\.test/;

const { values: options, positionals: picked } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "150" },
    seed: { type: "string", default: "0" },
    mutants: { type: "string", default: "3000" },
    programs: { type: "string", default: "200" },
    all: { type: "boolean" },
    list: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
process.chdir(ROOT);
process.env.WASM_OPT_C = resolve(PROGRAM);

// By a hash of its name, so that a change to the source changes little of the sample.
function sample() {
  const all = SOURCES.flatMap((path) =>
    findGuards(readFileSync(path, "utf8")).map((guard) => {
      const name = `${basename(path)}: ${guard.name}`;
      const hash = createHash("sha256").update(`${options.seed} ${name}`).digest("hex");
      return { ...guard, path, name, hash };
    }),
  );
  console.log(`${all.length} guards in ${SOURCES.length} files`);
  all.sort((a, b) => (a.hash < b.hash ? -1 : 1));
  return all.slice(0, Number(options.count)).map((guard, id) => ({ ...guard, id }));
}

// An entry is a guard's name, and then its reason on indented lines.
function readSurvivors() {
  const text = readFileSync("tests/net/survivors.txt", "utf8");
  return new Set([...text.matchAll(/^([^#\s].*)\n +\S/gm)].map(([, name]) => name));
}

/** Leaves a file that is the same as it is, so that it is not compiled again. */
function put(/** @type {string} */ path, /** @type {Buffer} */ contents) {
  const copy = `${FOLDER}/source/${path}`;
  if (existsSync(copy) && readFileSync(copy).equals(contents)) return;
  mkdirSync(dirname(copy), { recursive: true });
  writeFileSync(copy, contents);
}

function buildWithSwitches(/** @type {ReturnType<typeof sample>} */ guards) {
  const paths = ["src", "include", "tests"].flatMap((folder) => filesIn(folder, /\.\w+$/));
  for (const path of ["CMakeLists.txt", ...paths].filter((item) => statSync(item).isFile())) {
    const own = guards.filter((guard) => guard.path === path);
    const code = readFileSync(path);
    put(path, own.length === 0 ? code : Buffer.from(addSwitches(code.toString(), own)));
  }
  put("src/support/switch.c", readFileSync("tests/net/switch.c"));
  build(`${FOLDER}/source`, FOLDER, ["CMAKE_C_FLAGS=-w"], ["wasm-opt-c"]);
}

/**
 * Whether the command fails, crashes or hangs. The limit also binds the processes that it starts.
 * @param {number} id
 * @param {string[]} command
 * @param {number} seconds
 */
function fails(id, command, seconds) {
  const limited = ["-c", `ulimit -t ${seconds} && exec "$@"`, "bash", ...command];
  const env = { ...process.env, GUARD: String(id), GUARD_LOG: resolve(LOG) };
  return spawnSync("bash", limited, { env, stdio: "ignore" }).status !== 0;
}

function takeLog() {
  const ids = existsSync(LOG) ? readFileSync(LOG, "utf8").split("\n").filter(Boolean) : [];
  rmSync(LOG, { force: true });
  return new Set(ids.map(Number));
}

const fileTests = (/** @type {string[]} */ paths) => [
  ...[process.execPath, "tests/passes/run.mjs", "--program", PROGRAM],
  ...paths,
];

/**
 * A judge that first runs the commands as they are, to learn which guards each depends on.
 * @param {string[][]} commands
 * @param {number} seconds
 */
function bySurvey(commands, seconds) {
  /** @type {{command: string[], met: Set<number>}[] | undefined} */
  let runs;
  const survey = (/** @type {string[]} */ command) => {
    takeLog();
    if (fails(-1, command, 60)) throw new Error(`this fails as it is: ${command.join(" ")}`);
    return { command, met: takeLog() };
  };
  return (/** @type {number} */ id) =>
    (runs ??= commands.map(survey)).some(
      ({ command, met }) => met.has(id) && fails(id, command, seconds),
    );
}

function makeJudges() {
  const batches = Map.groupBy(FILE_TESTS, dirname).values().map(fileTests).toArray();
  const checks = CORPUS.filter((path) => statSync(path).size < LARGEST_CHECKED).flatMap((path) =>
    ["-O3", "-Oz"].map((level) => [PROGRAM, level, "--check", "--strip-dwarf", "-j1", "-q", path]),
  );
  const scripts = filesIn("tests/cli", CLI_TESTS).map((path) => [process.execPath, path]);
  const common = ["--stop-after", "1", "--findings", `${FOLDER}/findings`];
  const mutate = [`${FOLDER}/tests/mutate/mutate`, ...common, "--count", options.mutants];
  const generate = [process.execPath, "tests/fuzz/fuzz.mjs", ...common, "--no-reduce"];
  generate.push("--server", `${FOLDER}/tests/fuzz/fuzz-server`, "--count", options.programs);
  mkdirSync(`${FOLDER}/findings`, { recursive: true });
  return Object.entries({
    "file tests": bySurvey(batches, 5),
    mutants: (/** @type {number} */ id) =>
      fails(id, [...mutate, "--seed", String(id), ...SEEDS], 20 + Number(options.mutants) / 200),
    "generated programs": (/** @type {number} */ id) =>
      fails(id, generate, 20 + Number(options.programs) / 20),
    "--check": bySurvey(checks, 20),
    "tests of the program": bySurvey(scripts, 60),
  });
}

const guards = sample();
const harmless = readSurvivors();
if (options.list) {
  for (const { id, name } of guards) console.log(`${id}: ${name}`);
  process.exit(0);
}
buildWithSwitches(guards);
const judges = makeJudges();
const totals = new Map();
for (const { id, name } of guards) {
  if (picked.length > 0 && !picked.includes(String(id))) continue;
  const isTried = options.all || !harmless.has(name);
  takeLog();
  const judge = isTried ? judges.find(([, notices]) => notices(id))?.[0] : undefined;
  const survival = harmless.has(name) ? "harmless" : "SURVIVED";
  const verdict = judge ? `caught by ${judge}` : survival;
  const remark = isTried && !judge && !takeLog().has(id) ? ", and never mattered" : "";
  totals.set(verdict, (totals.get(verdict) ?? 0) + 1);
  console.log(`${id} ${verdict}${remark}: ${name}`);
}
console.log([...totals].map(([verdict, count]) => `${count} ${verdict}`).join(", "));
process.exitCode = totals.has("SURVIVED") ? 1 : 0;
