// Binaryen's masks of features, and the flags that stand for them.

// By bit: the name in `Features`, and in `--enable-X`.
const NAMES = /** @type {const} */ ([
  ["Atomics", "threads"],
  ["MutableGlobals", "mutable-globals"],
  ["NontrappingFPToInt", "nontrapping-float-to-int"],
  ["SIMD128", "simd"],
  ["BulkMemory", "bulk-memory"],
  ["SignExt", "sign-ext"],
  ["ExceptionHandling", "exception-handling"],
  ["TailCall", "tail-call"],
  ["ReferenceTypes", "reference-types"],
  ["Multivalue", "multivalue"],
  ["GC", "gc"],
  ["Memory64", "memory64"],
  ["RelaxedSIMD", "relaxed-simd"],
  ["ExtendedConst", "extended-const"],
  ["Strings", "strings"],
  ["MultiMemory", "multimemory"],
  ["StackSwitching", "stack-switching"],
  ["SharedEverything", "shared-everything"],
  ["FP16", "fp16"],
  ["BulkMemoryOpt", "bulk-memory-opt"],
  ["CallIndirectOverlong", "call-indirect-overlong"],
  ["CustomDescriptors", "custom-descriptors"],
  ["AcquireReleaseAtomics", "acquire-release-atomics"],
  ["CustomPageSizes", "custom-page-sizes"],
  ["Multibyte", "multibyte"],
  ["WideArithmetic", "wide-arithmetic"],
  ["CompactImports", "compact-imports"],
  ["RelaxedAtomics", "relaxed-atomics"],
]);

const BITS = /** @type {Record<(typeof NAMES)[number][0], number>} */ (
  Object.fromEntries(NAMES.map(([name], bit) => [name, 1 << bit]))
);
const FLAGS = NAMES.map(([, name]) => `--enable-${name}`);

export const Features = Object.freeze({ MVP: 0, ...BITS, All: (1 << NAMES.length) - 1 });

/** @param {number} mask */
export const flagsOfMask = (mask) => FLAGS.filter((_, bit) => (mask >> bit) & 1);

/** @param {string[]} flags */
export const maskOfFlags = (flags) => FLAGS.reduce((mask, flag, bit) => mask | (Number(flags.includes(flag)) << bit), 0);
