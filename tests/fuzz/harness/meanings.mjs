// The rows for the passes that give a program another meaning. The output is compared with the
// program as the fuzzer itself would write it with that meaning.
import { encode } from "../program/encode.mjs";
import { ADDRESS, OP } from "../program/instructions.mjs";
import { Label, Node, apply, binary, call, get, select, sequence, set, zero } from "../program/tree.mjs";
import { F32, F64, V128 } from "../program/types.mjs";

const trap = () => new Node(OP.UNREACHABLE, []);
const allowTraps = (program) => (program.mayTrap = true);

function helper(params, results, makeBody) {
  const locals = [...params, ...results].map((type) => ({ type }));
  const body = sequence(results, makeBody(locals));
  return { params, results, locals, label: new Label([], results), body };
}

// `replace(node)` may give a function to call instead. A first encoding finds all of those.
function withHelpers(program, replace) {
  const helpers = new Map();
  const own = new Set();
  encode({ ...program, substitute: (item) => (item.op && own.add(item), item) });
  for (const node of own) helpers.set(node, replace(node));
  function substitute(item) {
    const replacement = helpers.get(item);
    if (!replacement?.body) return replacement ?? item;
    return item.op === OP.RETURN_CALL ? new Node(item.op, [], [], replacement) : call(replacement, []);
  }
  const functions = [...program.functions, ...[...helpers.values()].filter((item) => item?.body)];
  return encode({ ...program, functions, substitute });
}

const THROWS = [OP.THROW, OP.THROW_REF, OP.RETHROW];

const stripExceptions = {
  words: ["--strip-eh"],
  hidesFunctions: true, // One that had an exnref in its type becomes callable.
  suits: ({ features }) => features.has("EXCEPTION_HANDLING") && !features.has("STACK_SWITCHING"),
  fit(program) {
    allowTraps(program);
    program.exports = program.exports.filter(({ kind }) => kind !== "tags");
  },
  reference: (program) => withHelpers(program, ({ op }) => (THROWS.includes(op) ? trap() : null)),
  imports: ({ fuzz, ...others }, host) => ({
    ...others,
    fuzz: { ...fuzz, throw: (condition) => (condition && host.stopComparing(), fuzz.throw(condition)) },
  }),
};

const removeImports = {
  words: ["--remove-imports"],
  suits: ({ start }) => !start?.import,
  fit: allowTraps,
  reference: (program) =>
    withHelpers(program, ({ op, first: callee }) => {
      if ((op !== OP.CALL && op !== OP.RETURN_CALL) || !callee.import) return null;
      const stub = helper(callee.params, [], () => callee.results.map((type) => (type.heap && !type.nullable ? trap() : zero(type))));
      return { ...stub, results: callee.results };
    }),
};

const snip = {
  words: ["--snip=*_i64,disturb"],
  suits: () => true,
  fit: allowTraps,
  reference(program) {
    const snipped = program.functions.filter((item) => /_i64$|^disturb$/.test(item.import));
    const kept = snipped.map((item) => ({ ...item }));
    for (const item of snipped) Object.assign(item, helper(item.params, [], () => [trap()]), { results: item.results, import: null });
    const bytes = encode(program);
    snipped.forEach((item, i) => Object.assign(item, { body: undefined }, kept[i]));
    return bytes;
  },
};

function hasNaN(type, bits) {
  const { buffer } = BigUint64Array.of(bits, bits >> 64n);
  return new (type === F64 ? Float64Array : Float32Array)(buffer, 0, type === V128 ? 4 : 1).some(Number.isNaN);
}

// The host gives no NaN, so only a plain instruction can make one.
function cleaned({ op, first, second }) {
  const [type] = op.results;
  if (![F32, F64, V128].includes(type)) return null;
  if (op.name.endsWith("_CONST")) return hasNaN(type, first) ? zero(type) : null;
  const params = op.operands.map((operand) => (operand === ADDRESS ? first.memory.address : operand));
  return helper(params, [type], (locals) => {
    const result = get(locals.at(-1));
    const isNumber =
      type === V128 ? apply(OP.I32X4_ALL_TRUE, apply(OP.F32X4_EQ, result, result)) : binary("EQ", result, result);
    const computed = new Node(op, [type], locals.slice(0, -1).map(get), first, second);
    return [set(locals.at(-1), computed), select(type, result, zero(type), isNumber)];
  });
}

const denan = {
  words: ["--denan"],
  suits: ({ features }) => !features.has("RELAXED_SIMD") && !features.has("GC"),
  fit: allowTraps,
  reference: (program) => withHelpers(program, cleaned),
};

const removeMemoryInit = {
  words: ["--remove-memory-init"],
  suits: () => true,
  fit: allowTraps,
  reference(program) {
    const kept = program.data.map((segment) => ({ ...segment }));
    for (const segment of program.data) Object.assign(segment, { memory: null, bytes: [] });
    const bytes = encode({ ...program, start: null });
    program.data.forEach((segment, i) => Object.assign(segment, kept[i]));
    return bytes;
  },
};

// The result is no program to run. It must still be valid.
const extractFunction = {
  words: ["--extract-function-index=12"],
  suits: () => true,
  refusal: /extract-function-index|is an import|export not found/,
  imports(imports, host) {
    host.stopComparing();
    return imports;
  },
  exports() {
    throw new Error("they are gone");
  },
};

const clamp = { words: ["--trap-mode-clamp"], suits: ({ mayTrap }) => !mayTrap };

// A pass that ran earlier would have kept the old meaning.
export const MEANINGS = [stripExceptions, removeImports, snip, denan, removeMemoryInit]
  .map((row) => ({ ...row, runsFirst: true, suits: (program) => !program.features.has("STRINGS") && row.suits(program) }))
  .concat(extractFunction, clamp);
