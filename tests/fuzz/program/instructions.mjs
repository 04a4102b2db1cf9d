// The optimizer's own instruction table, so that a new row is fuzzed without further work.
import { readFileSync } from "node:fs";
import { F32, F64, I32, I64, V128 } from "./types.mjs";

export const ADDRESS = { name: "ADDRESS" };

const TYPES = { I32, I64, F32, F64, V128, ADDRESS };
const ROW =
  /^INSTRUCTION\((\w+), "[^"]+", (\w+), (\w+)(?:\((.*?)\))?, \((.*?)\), (\w+), (.+?), (.+)\)$/gm;

function parseRow([, name, encoding, shape, detail = "", operands, result, features, traits]) {
  return {
    name,
    encoding: Number(encoding),
    shape: shape === "OF" ? detail : shape,
    spaces: shape.startsWith("IND") ? detail.split(", ") : [],
    extent: Number(detail) || 0, // The bytes accessed, or the number of lanes.
    operands: operands.split(", ").flatMap((word) => TYPES[word] ?? []),
    results: result in TYPES ? [TYPES[result]] : [],
    isDerived: result === "DERIVED", // The types depend on the immediates or the operands.
    features: features.split(" | ").filter((word) => word !== "MVP"),
    traits: new Set(traits.split(" | ")),
  };
}

const table = readFileSync(new URL("../../../src/wasm/instructions.def", import.meta.url), "utf8");

export const INSTRUCTIONS = [...table.matchAll(ROW)].map(parseRow);
if (INSTRUCTIONS.length !== table.match(/^INSTRUCTION\(/gm).length) {
  throw new Error("instructions.def has a row that the fuzzer cannot read");
}

export const OP = Object.fromEntries(INSTRUCTIONS.map((row) => [row.name, row]));

const BY_TYPE = new Map(
  Object.values(TYPES).map((type) => [
    type,
    new Map(
      INSTRUCTIONS.filter(({ name }) => name.startsWith(`${type.name}_`)).map((op) => [
        op.name.slice(type.name.length + 1),
        op,
      ]),
    ),
  ]),
);

// `typed(I64, 'ADD')` is i64.add.
export const typed = (type, operator) => BY_TYPE.get(type).get(operator);
