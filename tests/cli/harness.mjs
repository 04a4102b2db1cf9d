// Runs the program, and builds and takes apart modules for it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const PROGRAM = resolve(process.env.WASM_OPT_C ?? "build/wasm-opt-c");
export const SAMPLE_PATH = join(import.meta.dirname, "../samples/checksum.wat");

const scratch = mkdtempSync(join(tmpdir(), "wasm-opt-c-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const emptyFolder = () => mkdtempSync(join(scratch, "case-"));

const OUR_VARIABLES = { BINARYEN_CORES: "", BINARYEN_PASS_DEBUG: "", WASM_OPT_C_VERSION: "" };

function spawn(command, args, { input = "", env = {}, cwd = scratch }) {
  const environment = { ...process.env, ...OUR_VARIABLES, ...env };
  const result = spawnSync(command, args, { input, cwd, env: environment, maxBuffer: 1 << 30 });
  // The program may stop before it has read its input.
  if (result.error && result.error.code !== "EPIPE") throw result.error;
  return { status: result.status ?? result.signal, stdout: result.stdout, stderr: result.stderr.toString() };
}

export const run = (args, options = {}) => spawn(PROGRAM, args, options);

// By the tool's own name, which the build gives the program too.
export const runTool = (tool, args, options = {}) => spawn(join(dirname(PROGRAM), tool), args, options);

// In the script, "$0" is the program.
export const shell = (script, options = {}) => spawn("bash", ["-c", script, PROGRAM], options);

export function assertSuccess(result) {
  assert.equal(result.status, 0, result.stderr);
  return result;
}

// One line on standard error, nothing on standard output, and exit status 1.
export function assertError(result, pattern) {
  assert.match(result.stderr, pattern);
  assert.match(result.stderr, /^[^\n]*error: [^\n]+\n$/);
  assert.equal(result.stdout.length, 0);
  assert.equal(result.status, 1);
}

// The input is binary or text.
export const optimize = (input, ...args) => assertSuccess(run([...args, "-q", "-o", "-"], { input })).stdout;

export const sample = () => optimize(readFileSync(SAMPLE_PATH), "-g");

export const instantiate = (bytes, imports = {}) =>
  new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;

export const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");

// The binary format.

export const HEADER = Buffer.from([0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
export const [CUSTOM, TYPE, IMPORT, FUNCTION, TABLE, MEMORY, GLOBAL, EXPORT, START, ELEMENT, CODE, DATA] =
  Array(12).keys();

export const unsigned = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)]);
const concatenate = (parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const sized = (...parts) => concatenate([unsigned(concatenate(parts).length), ...parts]);
export const section = (id, ...parts) => concatenate([[id], sized(...parts)]);
export const customSection = (name, ...parts) => section(CUSTOM, sized(name), ...parts);
export const moduleOf = (...sections) => concatenate([HEADER, ...sections]);
export const append = (module, ...sections) => concatenate([module, ...sections]);

// Functions of type [] -> [], each given by its instructions.
export const functionSections = (...bodies) => [
  section(TYPE, [1, 0x60, 0, 0]),
  section(FUNCTION, [bodies.length, ...bodies.map(() => 0)]),
  section(CODE, [bodies.length], ...bodies.map((body) => sized([0, ...body, 0x0b]))),
];

// Returns the number and the bytes after it.
export function readUnsigned(bytes) {
  const length = bytes.findIndex((byte) => byte < 0x80) + 1;
  const value = bytes.subarray(0, length).reduceRight((high, byte) => high * 0x80 + (byte & 0x7f), 0);
  return [value, bytes.subarray(length)];
}

// Returns the bytes that a size prefix covers, and those after them.
export function readSized(bytes) {
  const [size, rest] = readUnsigned(bytes);
  return [rest.subarray(0, size), rest.subarray(size)];
}

// A section's key is its name if it is a custom one, and its id otherwise.
export function sectionsOf(module) {
  const sections = [];
  for (let rest = module.subarray(HEADER.length); rest.length > 0; ) {
    const [payload, next] = readSized(rest.subarray(1));
    const [key, contents] = rest[0] === CUSTOM ? readSized(payload) : [rest[0], payload];
    sections.push({ key: rest[0] === CUSTOM ? key.toString() : key, contents });
    rest = next;
  }
  return sections;
}

export const sectionKeys = (module) => sectionsOf(module).map(({ key }) => key);
export const contentsOf = (module, wanted) => sectionsOf(module).find(({ key }) => key === wanted)?.contents;
export const countOf = (module, id) => readUnsigned(contentsOf(module, id) ?? Buffer.from([0]))[0];

export const NAMES = { functions: 1, locals: 2, types: 4, globals: 7 };

export function nameSubsection(module, wanted) {
  for (let rest = contentsOf(module, "name") ?? []; rest.length > 0; ) {
    const [contents, next] = readSized(rest.subarray(1));
    if (rest[0] === wanted) return contents;
    rest = next;
  }
  return undefined;
}

// The names of one index space, as an array by index.
export function namesOf(module, subsection) {
  const names = [];
  let [count, rest] = readUnsigned(nameSubsection(module, subsection) ?? Buffer.from([0]));
  while (count-- > 0) {
    const [index, afterIndex] = readUnsigned(rest);
    const [name, next] = readSized(afterIndex);
    names[index] = name.toString();
    rest = next;
  }
  return names;
}
