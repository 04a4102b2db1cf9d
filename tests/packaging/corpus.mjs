#!/usr/bin/env node
// Shows that builds for other platforms write the native program's bytes for the corpus, at -O2.
//
//   node corpus.mjs MEGABYTES_OF_CODE NATIVE_PROGRAM OTHER_PROGRAM

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { corpusModules } from "../check/modules.mjs";

const [megabytes, ...programs] = process.argv.slice(2);
const modules = corpusModules("", Number(megabytes));
for (const { name, path, settings } of modules) {
  const [native, other] = programs.map((program) => execFileSync(program, [path, ...settings, "-q", "-O2", "-o", "-"], { maxBuffer: 2 ** 31 }));
  assert.ok(native.equals(other), `${name} differs`);
}
console.log(`${modules.length} modules of the corpus give the same bytes`);
