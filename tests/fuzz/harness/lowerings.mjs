// The passes that change a program's interface or its meaning, and how a host sees through each.
// A command line has at most one. A row may have:
//
//   words               what joins the command line; the first tells that the row is in use
//   suits(program)      whether the pass accepts the program, and then keeps its behaviour
//   fit(program)        edits the program beforehand, to suit more often
//   prepare(host)       runs after instantiation, for the input and the output alike
//   addedExports        the names of those that `fit` adds, which a reduced program must keep
//   reference(program)  the bytes to run in place of the input, which node cannot run
//   runsFirst           no other pass may come before it
//   refusal             matches the error for a program that the pass may refuse
//   hidesFunctions      the host calls no function that the program hands out
//
// and, for running the output only:
//
//   entity(entity)          what an imported or exported entity has become
//   growsMemory             a visible memory may have more after its original contents
//   imports(imports, host)  gives the imports to use in place of these
//   exports(exports, host)  gives exports that act like the original ones
//
// `host.stopComparing()` ends the comparison at that point of the trace. `host.sideFile` is the
// file that the pass wrote beside the module.
import { privateGlobal } from "../generator/entities.mjs";
import { CONSTRUCTOR } from "../generator/functions.mjs";
import { constant } from "../program/tree.mjs";
import { I32, I64 } from "../program/types.mjs";
import { asyncify } from "./asyncify.mjs";
import { MEANINGS } from "./meanings.mjs";
import { stringLowering } from "./strings.mjs";

const uses = (program, ...features) => features.some((feature) => program.features.has(feature));
const hasConstructor = ({ exports }) => exports.some(({ name }) => name === CONSTRUCTOR);

const BREAK_POINTER = 2048; // Beyond the window, and before the end of memory.

// Each gives back its last argument. JavaScript does not keep the bits of a NaN.
function withHooks(imports, host) {
  const hook = (...values) => {
    if (Number.isNaN(values.at(-1))) host.stopComparing();
    return values.at(-1);
  };
  return { ...imports, env: new Proxy({}, { get: () => hook }) };
}

const join = (low, high) => (BigInt(high) << 32n) | BigInt(low >>> 0);
const halves = (value) => [value, value >> 32n].map((half) => Number(BigInt.asIntN(32, half)));

const legalize = {
  words: ["--legalize-js-interface"],
  suits: () => true,
  imports: ({ fuzz, ...others }, host) => ({
    ...others,
    fuzz: { ...fuzz, log_i64: (low, high) => fuzz.log_i64(join(low, high)) },
    env: { setTempRet0: (high) => (host.high = high) },
  }),
  exports(exports, host) {
    const split = (type, value) => (type === I64 ? halves(BigInt(value)) : [value]);
    const stub = ({ name, entity: { params, results } }) => [
      name,
      (...values) => {
        const result = exports[name]?.(...params.flatMap((type, i) => split(type, values[i])));
        return results.length === 1 && results[0] === I64 ? join(result, host.high) : result;
      },
    ];
    const functions = host.program.exports.filter(({ kind }) => kind === "functions");
    return { ...exports, ...Object.fromEntries(functions.map(stub)) };
  },
};

const multiMemory = (pass, allowsTraps) => ({
  words: [pass],
  fit(program) {
    const isFirst = ({ kind, entity }) => kind !== "memories" || entity === program.memories[0];
    program.exports = program.exports.filter(isFirst);
  },
  suits: (program) =>
    program.memories.length > 1 &&
    (allowsTraps || !program.mayTrap) &&
    !uses(program, "EXTENDED_CONST", "CUSTOM_PAGE_SIZES") &&
    program.memories.every(
      (memory) => !memory.import && !memory.shared && memory.address === program.memories[0].address,
    ),
  growsMemory: true,
});

// A part of memory that programs hardly touch. The host clears it after each export.
const [STACK_BOTTOM, STACK_TOP] = [40000, 48000];

const spillPointers = {
  words: ["--spill-pointers"],
  suits: (program) =>
    program.memories.length === 1 &&
    program.memories[0].bytes > STACK_TOP &&
    uses(program, "MUTABLE_GLOBALS") &&
    !program.start &&
    !hasConstructor(program),
  fit(program) {
    const [memory] = program.memories;
    const pointer = privateGlobal({ program }, constant(memory.address, STACK_TOP));
    program.exports.push(
      { name: "__stack_pointer", kind: "globals", entity: pointer },
      { name: "stack", kind: "memories", entity: memory },
    );
  },
  addedExports: ["__stack_pointer", "stack"],
  hidesFunctions: true,
  prepare({ program, globals, memories, entries }) {
    const [pointer, memory] = [globals.pop().object, memories.at(-1).object];
    const isBalanced = !uses(program, "EXCEPTION_HANDLING") && !program.mayTrap;
    for (const entry of entries) {
      const { object } = entry;
      entry.object = (...values) => {
        const top = pointer.value;
        try {
          const result = object(...values);
          if (isBalanced && pointer.value !== top) throw new Error("a frame was left open");
          return result;
        } finally {
          pointer.value = top;
          new Uint8Array(memory.buffer).fill(0, STACK_BOTTOM, Number(top));
        }
      };
    }
  },
};

const DATA_BASE = 8;

// The host fills the memory before the start function runs, so it must be the one to make it. The
// pass takes only active segments that lie in the memory, above the base, and an evaluated
// constructor would miss those or add others.
const separateData = {
  words: ["--separate-data-segments=image", `--pass-arg=separate-data-segments-global-base@${DATA_BASE}`],
  suits: (program) => program.memories.length === 1 && !uses(program, "BULK_MEMORY") && !hasConstructor(program),
  fit(program) {
    const [memory] = program.memories;
    memory.import ??= "image";
    delete memory.declared;
    program.data = program.data.filter(
      ({ offset: { op, first: start }, bytes }) =>
        op.name.endsWith("_CONST") && start >= DATA_BASE && Number(start) + bytes.length <= memory.bytes,
    );
  },
  imports(imports, { memories, sideFile }) {
    for (const { object } of memories) new Uint8Array(object.buffer).set(sideFile, DATA_BASE);
    return imports;
  },
};

export const LOWERINGS = [
  asyncify("--asyncify"),
  asyncify("--pass-arg=asyncify-asserts", "--asyncify"),
  spillPointers,
  {
    words: ["--llvm-memory-copy-fill-lowering"],
    suits: (program) =>
      uses(program, "BULK_MEMORY_OPT") && !uses(program, "BULK_MEMORY", "MULTIMEMORY", "GC"),
  },
  {
    words: ["--memory64-lowering"],
    suits: (program) =>
      uses(program, "MEMORY64") &&
      !program.mayTrap &&
      !(uses(program, "EXTENDED_CONST") && program.globals.some((global) => global.import)),
    entity: (entity) => (entity.address ? { ...entity, address: I32 } : entity),
  },
  multiMemory("--multi-memory-lowering", false),
  multiMemory("--multi-memory-lowering-with-bounds-checks", true),
  {
    words: ["--fpcast-emu"],
    suits: (program) => !program.mayTrap && !uses(program, "GC", "TAIL_CALL"),
    hidesFunctions: true,
  },
  {
    words: ["--host-table-calls=none"],
    suits: (program) => program.exports.some(({ kind }) => kind === "tables") || program.tables.some((table) => table.import),
    hidesFunctions: true,
  },
  legalize,
  separateData,
  stringLowering,
  { ...stringLowering, words: ["--pass=string-lowering-magic-imports,string-lifting,gufa,string-lowering-magic-imports"] },
  ...MEANINGS,
  {
    words: ["--safe-heap"],
    suits: (program) => program.memories.length === 1,
    prepare(host) {
      for (const { object } of host.memories) new Int32Array(object.buffer)[BREAK_POINTER / 4] = -1;
    },
    imports: (imports, host) => ({
      ...imports,
      env: {
        emscripten_get_sbrk_ptr: () => String(BREAK_POINTER),
        segfault: () => host.stopComparing(),
        alignfault() {},
      },
    }),
  },
  {
    words: ["--stack-check", "--pass-arg=stack-check-handler@overflow"],
    suits: () => true,
    imports: withHooks,
  },
  ...["--log-execution=env", "--instrument-locals", "--instrument-memory"].map((word) => ({
    words: [word],
    suits: () => true,
    imports: withHooks,
  })),
  { words: ["--count-execution", "--pass-arg=count-each-function@1"], suits: () => true },
];

export const loweringOf = (words) => LOWERINGS.findLast((row) => words.includes(row.words[0]));
