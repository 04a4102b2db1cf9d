// Compares the debug information of an optimized module with that of its input.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODE, assertSuccess, contentsOf, emptyFolder, run } from "../cli/harness.mjs";
import { decodeMappings, identityMap, segmentAt } from "./maps.mjs";
import { functionOffsets, instructionsOf, symbolize, variablesOf } from "./tools.mjs";

// Optimizes with a map that tells where each instruction of the output was in the input.
export function optimizeTraced(input, args) {
  const [path, map] = ["output.wasm", "output.map"].map(((folder) => (name) => join(folder, name))(emptyFolder()));
  const before = new Map([...instructionsOf(input), ...functionOffsets(input).map((offset) => [offset, "func"])]);
  writeFileSync(map, identityMap([...before.keys()].sort((a, b) => a - b)));
  assertSuccess(run([input, ...args, "-ism", map, "-osm", map, "-o", path]));
  const segments = decodeMappings(JSON.parse(readFileSync(map)).mappings);
  const instructions = [...instructionsOf(path)].map(([offset, text]) => {
    const origin = segmentAt(segments, offset)[2];
    return { offset, text, origin, originalText: before.get(origin) };
  });
  return { input, path, instructions };
}

const isCall = (text) => /^(return_)?call/.test(text);

// Each call comes from a call of the same function. A function that only forwards to another is new, and its call
// comes from its start. Returns how many there are.
export function checkCalls({ instructions }) {
  const calls = instructions.filter(({ text, originalText }) => isCall(text) && originalText !== "func");
  assert.deepEqual(calls.filter(({ originalText }) => !isCall(originalText)).slice(0, 3), []);
  // A function may be merged into another, but its calls then all go there.
  const callees = new Map();
  for (const call of calls.filter(({ originalText }) => /^(return_)?call /.test(originalText))) {
    const [before, after] = [call.originalText, call.text].map((text) => text.split(" ")[1]);
    assert.equal(after, callees.get(before) ?? after, JSON.stringify(call));
    callees.set(before, after);
  }
  return calls.length;
}

// For code that wasm-objdump cannot list, the comments of the text say where each call was. Returns
// how many there are.
export function checkCallsInText(input, args) {
  const [bytes, map] = [readFileSync(input), join(emptyFolder(), "input.map")];
  const code = contentsOf(bytes, CODE);
  writeFileSync(map, identityMap(Array.from(code, (_, i) => code.byteOffset - bytes.byteOffset + i)));
  const text = assertSuccess(run([input, ...args, "-ism", map, "-S", "-o", "-"])).stdout.toString();
  const starts = new Set(functionOffsets(input));
  const comments = [];
  const strays = [];
  let count = 0;
  for (const [line, { length: depth }, offset, opening] of text.matchAll(/^( +)(?:;;@(?: input:(\d+):0)?$|(?:\(@.*?\) )*\((\S+).*)/gm)) {
    while (comments.at(-1)?.depth > depth) comments.pop();
    if (opening === undefined) comments.push({ depth, offset: offset - 1 });
    if (!isCall(opening)) continue;
    const { offset: origin } = comments.at(-1) ?? {};
    count++;
    if (!starts.has(origin) && !(bytes[origin] >= 0x10 && bytes[origin] <= 0x15)) strays.push(`${origin}: ${line.trim()}`);
  }
  assert.deepEqual(strays.slice(0, 9), [], `${strays.length} of ${count} calls come from no call: ${strays.slice(0, 9).join("\n")}`);
  return count;
}

// Each call has the frames that it had, inlined ones too.
export function checkFrames({ input, path, instructions }) {
  const calls = instructions.filter(({ text }) => isCall(text));
  const before = symbolize(input, calls.map(({ origin }) => origin));
  const after = symbolize(path, calls.map(({ offset }) => offset));
  const withoutLineZero = (frames) => frames.map((frame) => frame.replace(/\S*:0:\d+$/, ""));
  calls.forEach((call, i) => assert.deepEqual(withoutLineZero(after[i]), withoutLineZero(before[i]), JSON.stringify(call)));
}

const INDEXED = /DW_OP_WASM_location (0x\d) (0x[0-9a-f]+)/g;
const IN_FRAME = /DW_OP_fbreg ([+-]\d+)/g;

// Runs the module to each offset. Returns for each that it reaches a map from the variables there to
// their pieces, in which values stand for the locals, operands, globals and words of the frame.
function readVariables(path, variables, offsets, command) {
  const sorted = [...new Set(offsets)].sort((a, b) => a - b).map((offset) => [offset]);
  const visible = new Map(offsets.map((offset) => [offset, []]));
  for (const [id, { frameBase, places }] of variables) {
    for (const { start, end, location } of places) {
      for (let [offset] = segmentAt(sorted, end - 1); offset >= start; [offset] = segmentAt(sorted, offset - 1)) {
        if (frameBase || !location.includes("fbreg")) visible.get(offset).push({ id, frameBase, location });
      }
    }
  }
  const wordsOf = ({ frameBase, location }) =>
    [...location.matchAll(IN_FRAME)].map(([, offset]) => {
      const [[, space, index]] = frameBase.matchAll(INDEXED);
      return `word(Number(${Number(space) === 0 ? "locals" : "globals"}[${index}].value) ${offset})`;
    });
  const file = join(emptyFolder(), "breakpoints.json");
  const breakpoints = Object.fromEntries([...visible].map(([offset, list]) => [offset, list.flatMap(wordsOf).join()]));
  writeFileSync(file, JSON.stringify({ size: statSync(path).size, functions: functionOffsets(path), breakpoints }));
  execFileSync(process.execPath, ["--import", join(import.meta.dirname, "debugger.mjs"), ...command(path)], {
    env: { ...process.env, BREAKPOINTS: file },
    stdio: ["ignore", "ignore", "inherit"],
  });

  const read = ({ spaces, words }, location) =>
    location
      .replace(INDEXED, (_, space, index) => spaces[Number(space)][Number(index)])
      .replace(IN_FRAME, () => words.shift())
      .split(/DW_OP_(?:bit_)?piece[^,]*,? ?/);
  const states = Object.entries(JSON.parse(readFileSync(file)));
  return new Map(states.map(([offset, state]) => [Number(offset), new Map(visible.get(Number(offset)).map(({ id, location }) => [id, read(state, location)]))]));
}

// Stops both modules at the first run of up to `most` instructions, and reads every variable there.
// `command` gives the arguments with which node runs a module. Returns how many variables had a
// location and how many still have, and how many values were compared.
export function checkVariables({ input, path, instructions }, command, most = Infinity) {
  const [before, after] = [variablesOf(input), variablesOf(path)];
  const located = [...after.keys()].filter((id) => before.get(id)?.places.length > 0);
  const kept = located.filter((id) => after.get(id).places.length > 0);

  // Fetches and jumps share an origin with other instructions, and so may run at other times.
  const opcode = (text) => text?.split(" ")[0];
  const own = instructions.filter(({ text, originalText }) => opcode(text) === opcode(originalText) && /^(call|[if]\d+\.(?!const)|global|select)/.test(text));
  const stride = Math.ceil(own.length / most) || 1;
  const stops = own.filter(({ origin }) => origin % stride === 0);
  const copies = Map.groupBy(stops, ({ origin }) => origin);
  const expected = readVariables(input, before, [...copies.keys()], command);
  const actual = readVariables(path, after, stops.map(({ offset }) => offset), command);

  let values = 0;
  let wrong = [];
  for (const stop of stops.filter(({ origin }) => copies.get(origin).length === 1)) {
    for (const [id, pieces] of (expected.has(stop.origin) && actual.get(stop.offset)) || []) {
      const old = expected.get(stop.origin).get(id);
      values++;
      if (pieces.some((piece, i) => piece !== "" && piece !== old?.[i])) wrong.push({ id, ...stop, pieces, old });
    }
  }
  // Unused bytes of a frame may hold a time or a name that differs between any two runs.
  const again = wrong.length > 0 && readVariables(input, before, wrong.map(({ origin }) => origin), command);
  wrong = wrong.filter(({ id, origin, old }) => String(again.get(origin)?.get(id)) === String(old));
  assert.deepEqual(wrong.slice(0, 5), [], `${wrong.length} of ${values} values are wrong:\n${JSON.stringify(wrong.slice(0, 5), null, 1)}`);
  return { located: located.length, kept: kept.length, values };
}
