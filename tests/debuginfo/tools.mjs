// What llvm-dwarfdump and wasm-objdump say of a module.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { CODE, contentsOf } from "../cli/harness.mjs";
import { bodiesOf } from "./synthetic.mjs";

export const output = (command, ...args) =>
  execFileSync(command, args, { encoding: "latin1", maxBuffer: 1 << 29, stdio: ["ignore", "pipe", "ignore"] });

// Where DWARF's address 0 is in the file.
export function codeOffset(path) {
  const bytes = readFileSync(path);
  return contentsOf(bytes, CODE).byteOffset - bytes.byteOffset;
}

export function functionOffsets(path) {
  const base = codeOffset(path);
  return bodiesOf(readFileSync(path)).map(([address]) => base + address);
}

// From each offset to the text of its instruction.
export function instructionsOf(path) {
  const lines = output("wasm-objdump", "-d", path).matchAll(/^ ([0-9a-f]+): [^|]*\| +([a-z].*)/gm);
  return new Map([...lines].filter(([, , text]) => !text.startsWith("local[")).map(([, offset, text]) => [parseInt(offset, 16), text]));
}

// Its kinds of complaint, without their numbers.
export function dwarfErrors(path) {
  const { stdout, stderr } = spawnSync("llvm-dwarfdump", ["--verify", path], { encoding: "latin1", maxBuffer: 1 << 29 });
  return new Set((stdout + stderr).match(/^(error|warning):.*/gm)?.map((line) => line.replace(/0x[0-9a-f]+|\d+/g, "")));
}

// For each offset, "function file:line:column" of the frames there, the inlined ones first.
export function symbolize(path, offsets) {
  const base = codeOffset(path);
  const input = offsets.map((offset) => offset - base).join("\n");
  const text = execFileSync("llvm-symbolizer", ["--basenames", "--pretty-print", `--obj=${path}`], { input, encoding: "latin1", maxBuffer: 1 << 29 });
  return text.trim().split("\n\n").map((frames) => frames.replaceAll(" at ", " ").split("\n (inlined by) "));
}

const RANGE = /\[(0x[0-9a-f]+), (0x[0-9a-f]+)\)(?:: (.*?)\)?$)?/gm;

// By the offset of its entry, which optimizing keeps, each variable of a function that has code:
// its name, its function's `frameBase`, and the `places` where it has a location.
export function variablesOf(path) {
  const base = codeOffset(path);
  const variables = new Map();
  const scopes = [];
  for (const entry of output("llvm-dwarfdump", "--debug-info", path).split("\n\n")) {
    const [, id, indent, tag] = entry.match(/^(0x[0-9a-f]+):( +)DW_TAG_(\w+)/) ?? [];
    if (id === undefined) continue;
    const attribute = (name) => entry.match(new RegExp(`DW_AT_${name}\t\\((.*(\n +\\[.*)*)\\)`))?.[1];
    const rangesIn = (text) => [...text.matchAll(RANGE)].map(([, start, end, location]) => ({ start: base + Number(start), end: base + Number(end), location }));
    const depth = indent.length >> 1;
    const scope = (scopes[depth] = tag === "subprogram" || depth < 2 ? { ranges: [] } : { ...scopes[depth - 1] });
    const [low, high, ranges, location] = ["low_pc", "high_pc", "ranges", "location"].map(attribute);
    if (depth > 0 && high !== undefined) scope.ranges = rangesIn(`[${low}, ${high})`);
    if (depth > 0 && ranges !== undefined) scope.ranges = rangesIn(ranges);
    if (tag === "subprogram") Object.assign(scope, { isAlive: scope.ranges.length > 0, frameBase: attribute("frame_base") });
    if (!scope.isAlive || location === undefined || /^DW_OP_addr/.test(location)) continue;
    const places = location.startsWith("DW_OP") ? scope.ranges.map((range) => ({ ...range, location })) : rangesIn(location);
    variables.set(id, {
      name: attribute("name") ?? attribute("abstract_origin"),
      frameBase: scope.frameBase,
      places: places.filter(({ start, end, location }) => start < end && location && !location.startsWith("DW_OP_nop")),
    });
  }
  return variables;
}
