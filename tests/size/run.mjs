// Compares the size of each program here, at each level, with the figure in sizes.txt.
//
//   node tests/size/run.mjs [--refresh] [--program PATH]
//
// Any change fails, so that a gain is recorded and a loss is seen. --refresh rewrites the figures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

const LEVELS = ["-O2", "-Oz"];
const GC_LEVELS = [...LEVELS, "--closed-world -O2", "--closed-world -tnh --gufa -Oz"];

const here = import.meta.dirname;
const { values: options } = parseArgs({
  options: {
    refresh: { type: "boolean", default: false },
    program: { type: "string", default: join(here, "../../build/wasm-opt-c") },
  },
});

const sizeOf = (name, level) =>
  execFileSync(options.program, [join(here, name), "-all", "-q", ...level.split(" "), "-o", "-"]).length;

const figures = readdirSync(here)
  .filter((name) => /\.(wasm|wat)$/.test(name))
  .sort()
  .flatMap((name) => (name.startsWith("gc-") ? GC_LEVELS : LEVELS).map((level) => `${name} ${level}: ${sizeOf(name, level)}\n`))
  .join("");
if (options.refresh) writeFileSync(join(here, "sizes.txt"), figures);
assert.equal(figures, readFileSync(join(here, "sizes.txt"), "utf8").replaceAll("\r\n", "\n"));
