// Runs file tests: each .wat holds arguments, an input and the text that the program must print.
//
//   node tests/passes/run.mjs [--refresh] [--program PATH] [FILE_OR_FOLDER...]
//
//   ;; What the test is about.
//   ;; arguments: --precompute --print
//   (module ...)
//   ;; expected:
//   ;; (module ...)
//
// A test of an error has `;; expected error:` instead, and the program must exit with 1. --refresh
// rewrites what follows either line, and the diff is the review; it never turns one into the other.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";

// Expected text only detects change. These check meaning.
const ALWAYS = ["--verify-each", "--fuzz-exec", "--check"];
// Any other verdict of --fuzz-exec stays in the expected text, to say that nothing was compared.
const NO_NEWS = /^(fuzz-exec: [1-9]\d* calls agree|check: ).*\n/gm;

function findTests(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(".wat"));
  return names.sort().map((name) => join(path, name));
}

function parseTest(text) {
  const words = text.match(/^;; arguments:(.*)$/m);
  if (!words) throw new Error("it has no `;; arguments:` line");
  const marker = text.match(/^;; expected( error)?:$/m);
  const end = marker ? marker.index + marker[0].length + 1 : text.length;
  return {
    arguments: words[1].split(" ").filter(Boolean),
    input: marker ? text.slice(0, marker.index) : text.trimEnd() + "\n",
    mustFail: Boolean(marker?.[1]),
    expected: text.slice(end).replace(/^;; ?/gm, ""),
  };
}

function formatTest(test, output) {
  const lines = output.trimEnd().split("\n").map((line) => `;; ${line}`.trimEnd());
  return `${test.input};; expected${test.mustFail ? " error" : ""}:\n${lines.join("\n")}\n`;
}

function runProgram(program, test) {
  const run = spawnSync(program, ["-", ...ALWAYS, ...test.arguments], {
    input: test.input,
    encoding: "utf8",
    timeout: 120_000,
  });
  if (run.status !== (test.mustFail ? 1 : 0)) {
    throw new Error(`it ended with ${run.status ?? run.signal ?? run.error}\n${run.stderr ?? ""}`);
  }
  const output = test.mustFail ? run.stderr : run.stdout + run.stderr.replace(NO_NEWS, "");
  if (/^(fuzz-exec.*\n)?$/.test(output)) throw new Error("it printed nothing: add --print to its arguments");
  return output;
}

// The lines between the first and the last that differ.
function difference(expected, actual) {
  const [before, after] = [expected, actual].map((text) => text.trimEnd().split("\n"));
  let line = 1;
  for (; before.length > 0 && before[0] === after[0]; line++) before.shift(), after.shift();
  while (before.length > 0 && before.at(-1) === after.at(-1)) before.pop(), after.pop();
  const lines = [...before.map((text) => `- ${text}`), ...after.map((text) => `+ ${text}`)];
  return `the output differs from its line ${line} on\n${lines.join("\n")}`;
}

function checkTest(path, { program, refresh }) {
  const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const test = parseTest(text);
  const output = runProgram(program, test);
  const refreshed = formatTest(test, output);
  if (refreshed.trimEnd() === text.trimEnd()) return;
  if (!refresh) throw new Error(difference(test.expected, output));
  writeFileSync(path, refreshed);
  console.log(`refreshed ${relative(".", path)}`);
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    refresh: { type: "boolean", default: false },
    program: { type: "string", default: join(import.meta.dirname, "../../build/wasm-opt-c") },
  },
});
const paths = (positionals.length > 0 ? positionals : [import.meta.dirname]).flatMap(findTests);
let failures = 0;
for (const path of paths) {
  try {
    checkTest(path, options);
  } catch (error) {
    failures++;
    console.log(`FAILED ${relative(".", path)}: ${error.message}\n`);
  }
}
console.log(`${paths.length - failures} passed, ${failures} failed`);
process.exitCode = failures > 0 || paths.length === 0 ? 1 : 0;
