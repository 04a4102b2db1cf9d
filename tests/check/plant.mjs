#!/usr/bin/env node
// Plants each bug of bugs.mjs in a copy of the program, and says whether `--check` finds it.
//
//   plant.mjs [--build FOLDER] [--only REGEXP] [--max-mb N] [--bugs REGEXP]
//
// The copy is the build's library with the edited files linked in front, and has every bug: the
// environment says which one acts. Only a module whose output the bug changes is checked.
import { execFileSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { BUGS } from "./bugs.mjs";
import { corpusModules, runOn } from "./modules.mjs";

const LEVELS = ["-O3", "-Oz"];

const { values: options } = parseArgs({
  options: {
    build: { type: "string", default: "build" },
    only: { type: "string", default: "" },
    "max-mb": { type: "string", default: "4" },
    bugs: { type: "string", default: "" },
  },
});
const root = resolve(import.meta.dirname, "../..");
const scratch = mkdtempSync(join(tmpdir(), "plant-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const program = join(scratch, "wasm-opt-c");
const output = join(scratch, "out.wasm");

function buildProgram() {
  const texts = new Map();
  for (const [index, { name, file, from, to }] of BUGS.entries()) {
    const text = texts.get(file) ?? readFileSync(join(root, "src", file), "utf8");
    if (text.split(from).length !== 2) throw new Error(`"${name}" no longer fits ${file}`);
    texts.set(file, text.replace(from, () => to.replaceAll("PLANTED", `(planted == ${index})`)));
  }
  texts.set(
    "switch.c",
    `#include <stdlib.h>
     int planted;
     __attribute__((constructor)) static void choose(void) { planted = atoi(getenv("PLANTED")); }`,
  );
  const edited = [...texts].map(([file, text]) => {
    const path = join(scratch, file.replaceAll("/", "-"));
    writeFileSync(path, `extern int planted;\n${text}`);
    return path;
  });
  const sources = [...edited, ...globSync(`${root}/src/cli/*.c`), `${root}/src/support/platform_process.c`];
  const flags = ["-std=c11", "-O1", `-I${root}/src`, `-I${root}/include`, "-o", program];
  const library = join(options.build, "libwasm_opt_c_internal.a");
  execFileSync("cc", [...flags, ...sources, library, "-lm", "-pthread"], { stdio: "inherit" });
}

function runWith(index, module, words) {
  process.env.PLANTED = String(index);
  return runOn(program, module, words, output);
}

const outputOf = (index, module, words) =>
  runWith(index, module, words).status === 0 ? readFileSync(output) : null;

const soundOutputs = new Map();
function soundOutputOf(module, words) {
  const key = `${module.name} ${words}`;
  if (!soundOutputs.has(key)) soundOutputs.set(key, outputOf(-1, module, words));
  return soundOutputs.get(key);
}

// Its function is held by a table, where no export reaches it.
function faultModule(name) {
  const text = readFileSync(join(root, "../shared/faults/wrong", name), "utf8");
  const path = join(scratch, name);
  const table = `(table funcref (elem $run)) (func (export "first") (result funcref) (table.get 0 (i32.const 0)))`;
  writeFileSync(path, text.replace('(func (export "run")', `${table} (func $run`));
  return { name, path, settings: [] };
}

function verdict(index, bug) {
  const modules = bug.fault ? [faultModule(bug.fault)] : corpusModules(options.only, Number(options["max-mb"]));
  let changed = 0;
  for (const module of modules) {
    for (const level of LEVELS) {
      const words = [level, ...(bug.words ?? [])];
      if (outputOf(index, module, words)?.equals(soundOutputOf(module, words))) continue;
      changed++;
      const { log } = runWith(index, module, [...words, "--check"]);
      const culprit = log.match(/--check: (.*?) changes behaviour/)?.[1];
      if (culprit) return `found in ${module.name} at ${level}, in ${culprit}`;
    }
  }
  return changed === 0 ? "changes no output" : `MISSED in the ${changed} outputs that it changes`;
}

buildProgram();
for (const [index, bug] of BUGS.entries()) {
  if (new RegExp(options.bugs).test(bug.name)) console.log(`${bug.name}: ${verdict(index, bug)}`);
}
