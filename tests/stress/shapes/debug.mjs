// Source maps and DWARF.
import { also, binary, bytes, program, repeat, section, show, sized, times } from "./parts.mjs";

const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
const custom = (name, ...parts) => section(0, sized(name), ...parts);

// A module whose one function is `count` loops, each around a store.
function withLoops(count, ...customs) {
  const body = bytes([0], repeat(count, [0x03, 0x40, 0x41, 0, 0x41, 1, 0x36, 2, 0, 0x0b]), [0x0b]);
  const code = bytes([1], sized(body));
  const sections = [section(1, [1, 0x60, 0, 0]), section(3, [1, 0]), section(5, [1, 0, 4]), section(7, [1], sized("f"), [0, 0]), section(10, code)];
  return binary(...sections, ...customs.map((make) => make(code.length - body.length, body.length)));
}

// A unit and a function with nested lexical blocks, each a byte shorter than the one around it.
function nestedScopes(count) {
  const abbreviation = (code, tag) => [code, tag, 1, 0x11, 0x01, 0x12, 0x06, 0, 0];
  const entry = (code, start, size) => bytes([code], word(start), word(size));
  const information = (start, size) => {
    const blocks = Array.from({ length: count }, (_, i) => entry(3, start + 1, size - 2 - i));
    const unit = bytes([4, 0], word(0), [4], entry(1, start, size), entry(2, start, size), Buffer.concat(blocks), repeat(count + 2, [0]));
    return custom(".debug_info", word(unit.length), unit);
  };
  return withLoops(count, information, () => custom(".debug_abbrev", abbreviation(1, 0x11), abbreviation(2, 0x2e), abbreviation(3, 0x0b), [0]));
}

const MAPPED = "-ism in.map -osm out.map";

export default {
  "scopes-in-pieces": (n) => also(nestedScopes(n), "-g -O2", "-g --log-execution"),
  "a-source-for-each-line": (n) => also(program(times(n, (i) => `;;@ file${i}.c:${i + 1}:1\n${show(`(i32.const ${i})`)}`)), "-Oz -osm out.map"),
  "dense-source-map": (n) => ({
    module: withLoops(n),
    flags: [`${MAPPED} -Oz`, `${MAPPED} -S`],
    files: {
      "in.map": `{"version":3,"deep":${"[".repeat(n)}${"]".repeat(n)},"sources":["a.c"],"names":[],"mappings":"${"EACA,DACA,".repeat(10 * n)}"}`,
    },
  }),
};
