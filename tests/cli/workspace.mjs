// A folder with a module in it, for the tests of what happens to files.

import fs from "node:fs";
import { join } from "node:path";
import { append, customSection, emptyFolder, optimize, sample, shell } from "./harness.mjs";

// Larger than a pipe holds.
export const input = append(sample(), customSection("ballast", Buffer.alloc(300_000, "x")));
export const expected = optimize(input, "-O2");

// Runs the command that follows it without root's right to ignore modes and owners.
export const AS_USER = process.getuid() === 0 ? "setpriv --bounding-set=-all --inh-caps=-all" : "";

// The script's mounts are its own, and end with it.
const shellWithMounts = (script, cwd) => shell('unshare -rm bash -c "$SCRIPT" "$0"', { cwd, env: { SCRIPT: script } });

export const cannotMount = shellWithMounts("mount -t tmpfs none .", emptyFolder()).status !== 0;

// A folder that holds in.wasm.
export function workspace(bytes = input) {
  const cwd = emptyFolder();
  const path = (name) => join(cwd, name);
  const read = (name) => fs.readFileSync(path(name));
  const list = () => fs.readdirSync(cwd).sort();
  fs.writeFileSync(path("in.wasm"), bytes);
  return {
    path,
    read,
    list,
    shell: (script) => shell(script, { cwd }),
    shellWithMounts: (script) => shellWithMounts(script, cwd),
    mode: (name) => fs.statSync(path(name)).mode & 0o7777,
    snapshot: () => list().map((name) => [name, fs.statSync(path(name)).isFile() && read(name)]),
  };
}
