// The differential fuzzer: see docs/internals/testing.md.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { generate } from "./generator/generate.mjs";
import { chooseArguments, chooseLowering } from "./harness/arguments.mjs";
import { Optimizer } from "./harness/optimizer.mjs";
import { Reducer } from "./harness/reduce.mjs";
import { trial } from "./harness/trial.mjs";
import { encode } from "./program/encode.mjs";

const USAGE = `usage: node tests/fuzz/fuzz.mjs [OPTION...] [-- ARGUMENT...]

  --first SEED       the first seed (default: 0)
  --count N          how many programs (default: 1000)
  --server PATH      the built server (default: build/tests/fuzz/fuzz-server)
  --findings FOLDER  where reduced failures go (default: build/findings)
  --stop-after N     stop once N failures are reduced (default: 5)
  --no-reduce        save failures as they are
  --constructors     give every program a constructor to evaluate, not only some
  --lowering REGEXP  give every program a lowering whose name matches, or skip it
  --gc               let every program use GC, not only some
  --stack-switching, --custom-descriptors
                     likewise for these proposals
  --save FILE        only write the first seed's program, and print its arguments

Each ARGUMENT joins every command line that the optimizer is given.`;

const PROGRESS_INTERVAL = 10000;
const PROPOSALS = ["gc", "stack-switching", "custom-descriptors"];

const { values: options, positionals: required } = parseArgs({
  allowPositionals: true,
  options: {
    first: { type: "string", default: "0" },
    count: { type: "string", default: "1000" },
    server: { type: "string", default: "build/tests/fuzz/fuzz-server" },
    findings: { type: "string", default: "build/findings" },
    "stop-after": { type: "string", default: "5" },
    constructors: { type: "boolean" },
    lowering: { type: "string" },
    ...Object.fromEntries(PROPOSALS.map((name) => [name, { type: "boolean" }])),
    save: { type: "string" },
    "no-reduce": { type: "boolean" },
    help: { type: "boolean" },
  },
});
const numbers = [options.first, options.count, options["stop-after"]].map(Number);
const [first, count, stopAfter] = numbers;
if (options.help || !numbers.every(Number.isSafeInteger)) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 1);
}

const optimizer = new Optimizer(options.server);
const neededFeatures = PROPOSALS.filter((name) => options[name]).map((name) =>
  name.toUpperCase().replace("-", "_"),
);

// Null for a program to skip.
function makeCase(seed) {
  const program = generate(seed, { needsConstructor: options.constructors, neededFeatures });
  const lowering = chooseLowering(seed, program, options.lowering);
  if (!lowering) return null;
  const words = chooseArguments(seed, program, optimizer.passes, [...required, ...lowering]);
  return { seed, program, words, bytes: encode(program) };
}

// The binary is kept too, in case the fault lies in reading or printing it.
async function save(seed, { bytes, words, finding }) {
  const path = join(options.findings, `seed-${seed}`);
  const { output: text = "" } = await optimizer.run(["--emit-text", "--quiet"], bytes);
  const heading = `${words.join(" ")} => ${finding.source}: ${finding.message.split("\n")[0]}`;
  mkdirSync(options.findings, { recursive: true });
  writeFileSync(`${path}.wasm`, bytes);
  writeFileSync(`${path}.wat`, `;; ${heading}\n${text}`);
  console.log(`${path}.wat: ${heading}`);
}

const seen = new Set();

// One failure is reduced for each kind of finding and shortest command line.
async function report({ seed, program, words }, finding) {
  console.log(`seed ${seed}: ${finding.kind}`);
  const reducer = new Reducer(optimizer, program, words, finding);
  const isReducible = finding.source !== "generator" && !options["no-reduce"];
  if (isReducible) await reducer.shrinkArguments();
  const key = finding.source === "optimizer" ? finding.kind : `${finding.kind} ${reducer.words}`;
  if (seen.has(key)) return;
  seen.add(key);
  if (isReducible) await reducer.shrink();
  await save(seed, reducer);
}

async function fuzz() {
  let [done, skipped, failures] = [0, 0, 0];
  while (done < count && seen.size < stopAfter) {
    const item = makeCase(first + done++);
    if (!item) skipped++;
    const finding = item && (await trial(optimizer, item.program, item.bytes, item.words));
    if (finding) {
      failures++;
      await report(item, finding);
    }
    if (done % PROGRESS_INTERVAL === 0 && done < count) console.log(`${done} programs so far`);
  }
  console.log(`${done - skipped} programs from seed ${first}: ${failures} failed`);
  process.exitCode = failures === 0 ? 0 : 1;
}

if (options.save) {
  const { bytes, words } = makeCase(first);
  writeFileSync(options.save, bytes);
  console.log(words.join(" "));
} else {
  await fuzz();
}
optimizer.close();
