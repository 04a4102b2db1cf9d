// Modules for reports, and a way to get one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  CODE, EXPORT, FUNCTION, NAMES, TYPE, assertSuccess, customSection, emptyFolder, moduleOf, run, section, sized, unsigned,
} from "../cli/harness.mjs";

export const HOSTILE_NAMES = [
  "</script><script>document.title='taken'</script>",
  "<!--<script>",
  "<img src=x onerror=\"document.title='taken'\">::&amp;",
  "quote\" back\\slash \n\0\x7f \x1b[31m \x9b",
  "\u2028\u202eright to left \u{1F600}",
  "__proto__.constructor.toString",
  "{{report.json}} $& ${name}",
  "_RNvB_1a",
  "<".repeat(50000),
  "a::".repeat(20000),
];

const vector = (items) => Buffer.concat([Buffer.from(unsigned(items.length)), ...items.map((item) => Buffer.from(item))]);

// Each function is exported, and has `sizeOf(index)` instructions that any level removes.
export const moduleNaming = (names, sizeOf = () => 1) => moduleOf(
  section(TYPE, [1, 0x60, 0, 1, 0x7f]),
  section(FUNCTION, vector(names.map(() => [0]))),
  section(EXPORT, vector(names.map((_, i) => [...sized(`f${i}`), 0, ...unsigned(i)]))),
  section(CODE, vector(names.map((_, i) => sized([0], Buffer.alloc(sizeOf(i), 1), [0x41, ...unsigned(i), 0x0b])))),
  customSection("name", section(NAMES.functions, vector(names.map((name, i) => Buffer.concat([Buffer.from(unsigned(i)), sized(name)]))))),
);

// Returns the optimized module and the text of the report.
export function reportOn(input, extension, ...args) {
  const path = join(emptyFolder(), `report.${extension}`);
  const { stdout } = assertSuccess(run([...args, `--report=${path}`, "-q", "-o", "-"], { input }));
  return { output: stdout, text: readFileSync(path, "latin1") };
}
