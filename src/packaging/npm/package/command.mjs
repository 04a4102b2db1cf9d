// What the scripts in bin do.

import { spawn } from "node:child_process";
import { nativeProgram } from "./native.mjs";

/** @type {NodeJS.Signals[]} */
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Runs a tool on this process's arguments and streams, and ends as it does. @param {string} [tool] */
export async function runCommand(tool) {
  const args = [...(tool === undefined ? [] : ["--tool", tool]), ...process.argv.slice(2)];
  if (nativeProgram === undefined) {
    const { compileWasiBuild, runWasi } = await import("./wasi.mjs"); // The native program need not wait for it.
    process.exitCode = runWasi(compileWasiBuild(), args, [0, 1, 2]);
    return;
  }
  const child = spawn(nativeProgram, args, { stdio: "inherit" });
  // On Windows the console tells the program too, and `kill` would not let it put its files in order.
  for (const signal of ENDING_SIGNALS) process.on(signal, () => process.platform === "win32" || child.kill(signal));
  child.on("exit", (status, signal) => {
    process.exitCode = status ?? 1;
    if (signal !== null) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** For a program of Binaryen's that has no counterpart. @param {string} tool */
export function refuseCommand(tool) {
  console.error(`error: wasm-opt-c, which stands in for binaryen, has no ${tool}`);
  process.exitCode = 1;
}
