// Runs the program: the native one if its package is installed, and otherwise the WASI build.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { nativeProgram } from "./native.mjs";
import { compileWasiBuild, runWasi } from "./wasi.mjs";

/** @typedef {[number, number, number]} Streams the descriptors of standard input, output and error */
/** @typedef {number | NodeJS.Signals} Ending an exit status, or the signal that ended the program */

/** @param {readonly string[]} args @param {Streams} stdio @returns {Ending} */
export function runSync(args, stdio) {
  if (nativeProgram === undefined) return runWasi(compileWasiBuild(), args, stdio);
  const { error, status, signal } = spawnSync(nativeProgram, args, { stdio, windowsHide: true });
  if (error !== undefined) throw error;
  return signal ?? Number(status);
}

/** Leaves the caller's thread free. @param {readonly string[]} args @param {Streams} stdio @returns {Promise<Ending>} */
export async function run(args, stdio) {
  const runner =
    nativeProgram === undefined
      ? new Worker(new URL("wasi-worker.mjs", import.meta.url), { workerData: [compileWasiBuild(), args, stdio], execArgv: [] })
      : spawn(nativeProgram, args, { stdio, windowsHide: true });
  const [status, signal] = await once(runner, "exit");
  return signal ?? status;
}
