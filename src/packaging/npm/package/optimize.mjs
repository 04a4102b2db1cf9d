// The program as a function from bytes to bytes.

import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isAnyArrayBuffer } from "node:util/types";
import { run, runSync } from "./program.mjs";

/** @import { Input } from "./types.mjs" */
/** @import { Ending, Streams } from "./program.mjs" */
/** @typedef {{ output: Uint8Array<ArrayBuffer>, printed: string, warnings: string }} Outcome */

/** The files of one run. The module has its own, since passes may print to standard output. */
class Run {
  #folder = fs.mkdtempSync(join(tmpdir(), "wasm-opt-c-"));
  /** @type {number[]} */
  #descriptors = [];

  /** @param {string} name */
  #path(name) {
    return join(this.#folder, name);
  }

  /** @param {Input} input @param {readonly string[]} args @returns {[string[], Streams]} */
  prepare(input, args) {
    if (!Array.isArray(args)) throw new TypeError('the arguments must be an array, such as ["-O2"]');
    fs.writeFileSync(this.#path("input"), isAnyArrayBuffer(input) ? new Uint8Array(input) : input);
    for (const [name, flags] of [["input", "r"], ["printed", "w"], ["log", "w"]]) {
      this.#descriptors.push(fs.openSync(this.#path(name), flags));
    }
    return [["-", "-o", this.#path("output"), ...args], /** @type {Streams} */ (this.#descriptors)];
  }

  /** @param {Ending} ending @returns {Outcome} */
  conclude(ending) {
    const [printed, log] = ["printed", "log"].map((name) => fs.readFileSync(this.#path(name), "utf8"));
    if (ending !== 0) throw new Error(log.trimEnd() || `wasm-opt-c was ended by ${ending}`);
    if (!fs.existsSync(this.#path("output"))) throw new Error("error: with these arguments no module is written");
    // A copy, as callers take its `buffer`, which a small Buffer shares with others.
    return { output: new Uint8Array(fs.readFileSync(this.#path("output"))), printed, warnings: log };
  }

  remove() {
    for (const descriptor of this.#descriptors) fs.closeSync(descriptor);
    fs.rmSync(this.#folder, { recursive: true });
  }
}

/** @param {Outcome} outcome */
function deliver({ output, printed, warnings }) {
  if (printed !== "") process.stdout.write(printed);
  if (warnings !== "") process.stderr.write(warnings);
  return output;
}

/** Prints nothing. @param {Input} input @param {readonly string[]} args */
export function captureSync(input, args) {
  const files = new Run();
  try {
    return files.conclude(runSync(...files.prepare(input, args)));
  } finally {
    files.remove();
  }
}

/** @param {Input} input @param {readonly string[]} args */
export const optimizeSync = (input, args = ["-O"]) => deliver(captureSync(input, args));

/** @param {Input} input @param {readonly string[]} args */
export async function optimize(input, args = ["-O"]) {
  const files = new Run();
  try {
    return deliver(files.conclude(await run(...files.prepare(input, args))));
  } finally {
    files.remove();
  }
}
