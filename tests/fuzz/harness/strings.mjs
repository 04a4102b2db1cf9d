// The row for string lowering. Node has no stringref, so the output is compared with the program as
// the fuzzer itself would write it with the `wasm:js-string` builtins.
import { encode } from "../program/encode.mjs";
import { OP } from "../program/instructions.mjs";
import { Node, call, get } from "../program/tree.mjs";
import { EXTERN, I32, STRING } from "../program/types.mjs";

export const COMPILE_OPTIONS = { builtins: ["js-string"], importedStringConstants: "'" };

function builtinsOf({ unitArray }) {
  const [given, made, units] = [EXTERN.nullRef, EXTERN.ref, unitArray.nullRef];
  const rows = [
    [OP.STRING_MEASURE_WTF16, "length", I32, given],
    [OP.STRING_LENGTH, "length", I32, given],
    [OP.STRING_TEST, "test", I32, given],
    [OP.STRING_EQ, "equals", I32, given, given],
    [OP.STRING_COMPARE, "compare", I32, given, given],
    [OP.STRING_GET_CODEUNIT, "charCodeAt", I32, given, I32],
    [OP.STRING_ENCODE_WTF16, "intoCharCodeArray", I32, given, units, I32],
    [OP.STRING_CONCAT, "concat", made, given, given],
    [OP.STRING_SLICE, "substring", made, given, I32, I32],
    [OP.STRING_FROM_CODE_POINT, "fromCodePoint", made, I32],
    [OP.STRING_NEW_WTF16, "fromCharCodeArray", made, units, I32, I32],
  ];
  return new Map(
    rows.map(([op, name, result, ...params]) => [
      op,
      { module: "wasm:js-string", import: name, params, results: [result] },
    ]),
  );
}

function withBuiltins(program) {
  const builtins = builtinsOf(program);
  const constants = new Map(
    program.strings.map((literal) => [
      literal,
      { isGlobal: true, module: "'", import: literal.text, type: EXTERN.ref },
    ]),
  );
  function substitute(item) {
    if (item === STRING) return EXTERN;
    if (item.op === OP.STRING_CONST) return get(constants.get(item.first));
    if (item.op === OP.STRING_AS_WTF16) return new Node(OP.REF_AS_NON_NULL, []);
    return builtins.has(item.op) ? call(builtins.get(item.op), []) : item;
  }
  const functions = [...program.functions, ...builtins.values()];
  const globals = [...program.globals, ...constants.values()];
  return encode({ ...program, functions, globals, strings: [], substitute });
}

export const stringLowering = {
  words: ["--string-lowering-magic-imports"],
  suits: ({ features }) => features.has("STRINGS") && !features.has("UTF8"),
  reference: withBuiltins,
};
