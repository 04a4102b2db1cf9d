// What all parts of one program share: its features, its types and the instructions that it may use.
import { INSTRUCTIONS } from "../program/instructions.mjs";
import { binary, constant, get, i64 } from "../program/tree.mjs";
import {
  ANY,
  ARRAY,
  CONT,
  EQ,
  EXN,
  EXTERN,
  F32,
  F64,
  FUNC,
  Heap,
  I16,
  I31,
  I32,
  I64,
  I8,
  STRUCT,
  V128,
  continuationOf,
  isBottom,
  isInteger,
  isOpaque,
  isSubheap,
  isSubtype,
} from "../program/types.mjs";
import { arbitraryConstant, makePalette } from "./constants.mjs";
import { isAccess } from "./memory.mjs";
import { makeMenus } from "./menus.mjs";
import { isOperator } from "./numbers.mjs";
import { plainReference } from "./references.mjs";

// Each feature with its likelihood and those that it brings. The two styles of exceptions, UTF8
// for the string instructions that have no builtin, and SWITCH for the parts of stack switching
// that node lacks, are the fuzzer's own names.
const FEATURES = [
  ["STACK_SWITCHING", 0.05, "GC", "EXCEPTION_HANDLING"],
  ["CUSTOM_DESCRIPTORS", 0.05, "GC"],
  ["SIGN_EXT", 0.6],
  ["MUTABLE_GLOBALS", 0.6],
  ["NONTRAPPING_FLOAT_TO_INT", 0.5],
  ["MULTIVALUE", 0.5],
  ["TAIL_CALL", 0.4],
  ["EXTENDED_CONST", 0.3],
  ["MEMORY64", 0.15],
  ["MULTIMEMORY", 0.2, "BULK_MEMORY"],
  ["THREADS", 0.15],
  ["CUSTOM_PAGE_SIZES", 0.01],
  ["WIDE_ARITHMETIC", 0.01, "MULTIVALUE"],
  ["RELAXED_SIMD", 0.08, "SIMD"],
  ["SIMD", 0.2],
  ["LEGACY_EXCEPTIONS", 0.35, "EXCEPTION_HANDLING"],
  ["EXNREF", 0.35, "EXCEPTION_HANDLING", "REFERENCE_TYPES"],
  ["UTF8", 0.01, "STRINGS"],
  ["STRINGS", 0.03, "GC"],
  ["GC", 0.4, "REFERENCE_TYPES"],
  ["REFERENCE_TYPES", 0.2, "BULK_MEMORY"],
  ["BULK_MEMORY", 0.3, "BULK_MEMORY_OPT"],
  ["BULK_MEMORY_OPT", 0.2],
];

function chooseFeatures(random, needed) {
  const features = new Set(needed);
  if (features.size === 0 && random.chance(0.15)) return features;
  for (const [feature, likelihood, ...brought] of FEATURES) {
    if (features.has(feature) || random.chance(likelihood)) {
      for (const item of [feature, ...brought]) features.add(item);
    }
  }
  if (features.has("STACK_SWITCHING")) {
    if (random.chance(0.65)) features.add("SWITCH");
    if (random.chance(0.7)) features.add("MULTIVALUE");
    if (!features.has("EXNREF") && !features.has("LEGACY_EXCEPTIONS")) features.add("EXNREF");
  }
  const mayDelegate =
    features.has("LEGACY_EXCEPTIONS") && (!features.has("EXNREF") || random.chance(0.15));
  return mayDelegate ? features.add("DELEGATE") : features;
}

const NUMBER_TYPES = [I32, I64, F32, F64, V128];
const OPTIONAL = [
  ...new Set(INSTRUCTIONS.filter((op) => !op.isDerived).flatMap((op) => op.features)),
];
const instructionSets = new Map();

// Operators and stores come in groups, scalar and vector, so that the many of one kind do not crowd
// out the few of the other.
function instructionSet(features) {
  const key = OPTIONAL.filter((feature) => features.has(feature)).join();
  if (instructionSets.has(key)) return instructionSets.get(key);
  const allowed = INSTRUCTIONS.filter((op) =>
    op.features.every((feature) => features.has(feature)),
  );
  const grouped = (ops) => Object.values(Object.groupBy(ops, (op) => op.operands.includes(V128)));
  const giving = (ops, type) => ops.filter((op) => op.results[0] === type);
  const accesses = allowed.filter((op) => isAccess(op) && !op.traits.has("ATOMIC"));
  const set = {
    operators: new Map(
      NUMBER_TYPES.map((type) => [type, grouped(giving(allowed.filter(isOperator), type))]),
    ),
    loads: new Map(NUMBER_TYPES.map((type) => [type, giving(accesses, type)])),
    stores: grouped(giving(accesses, undefined)),
    trapping: allowed.filter((op) => isOperator(op) && op.traits.has("TRAPS")),
    atomics: allowed.filter((op) => isAccess(op) && op.traits.has("ATOMIC")),
  };
  instructionSets.set(key, set);
  return set;
}

export class World {
  heaps = []; // The defined types.
  concreteHeaps = []; // What a non-null `anyref` can be.
  fields = []; // Each `{heap, field}`.
  functions = []; // Those that code may call, in the order in which they get their bodies.
  referenced = []; // Those that tables and references may hold.
  globals = []; // Those that any code may use.
  continuations = []; // The continuation types that any value may have.
  linearTypes = []; // The others: see continuations.mjs.
  boxes = [];
  nesting = 0; // Of allocations inside allocations.
  oddFactor = i64(0x1000193);
  halfWidth = i64(32);

  constructor(random, neededFeatures) {
    const features = chooseFeatures(random, neededFeatures);
    Object.assign(
      this,
      { random, features },
      instructionSet(features),
      makeMenus(random, features),
    );
    this.palette = makePalette(random);
    this.risk = random.pick([0, 0, 0, 0, 0.004, 0.02, 0.08]);
    this.leafiness = random.pick([0.1, 0.2, 0.35]);
    this.rarities = new Set(random.chance(0.04) ? ["many locals"] : []);
    this.numberTypes = [
      I32,
      I32,
      I32,
      ...random.list(1, 4, () => random.pick([I32, I64, I64, F32, F64])),
    ];
    if (features.has("SIMD")) this.numberTypes.push(V128, V128);
    this.referenceShare = features.has("GC") ? 0.4 : features.has("REFERENCE_TYPES") ? 0.12 : 0;
    this.program = {
      features,
      groups: [],
      functions: [],
      tables: [],
      memories: [],
      globals: [],
      tags: [],
      elements: [],
      data: [],
      strings: [],
      exports: [],
      start: null,
      mayTrap: this.risk > 0,
      mayWrapAddresses: this.risk > 0, // An address may be a sum that overflowed.
      allowsFastMath: random.chance(0.15), // No NaN shows even its quiet bit.
    };
    Object.assign(this, {
      tables: this.program.tables,
      memories: this.program.memories,
      tags: [], // Those of exceptions.
    });
    if (features.has("GC")) this.concreteHeaps.push(I31);
  }

  // Whether the program has this costly shape. It gets each at most once.
  takeRarity(name) {
    return this.rarities.delete(name);
  }

  numberType() {
    return this.random.pick(this.numberTypes);
  }

  definedHeaps() {
    const { heaps, features } = this;
    return features.has("CUSTOM_DESCRIPTORS")
      ? heaps.flatMap((heap) => [heap, heap, heap.exact])
      : heaps;
  }

  // Abstract types join once they have an instance.
  inhabitedHeaps() {
    const inhabited = [STRUCT, ARRAY, FUNC].filter((top) =>
      this.heaps.some((heap) => isSubheap(heap, top)),
    );
    return [...this.definedHeaps(), ANY, EQ, I31, EXTERN, ...inhabited];
  }

  castableType() {
    const { random } = this;
    const heap = random.pick(
      random.chance(0.6) && this.heaps.length > 0 ? this.definedHeaps() : this.inhabitedHeaps(),
    );
    if (random.chance(0.03)) return heap.top.bottom.nullRef;
    return random.chance(0.5) ? heap.ref : heap.nullRef;
  }

  referenceType() {
    const { random, features } = this;
    if (features.has("EXNREF") && random.chance(0.1)) return EXN.nullRef;
    if (this.continuations.length > 0 && random.chance(0.12)) {
      return random.pick([...this.continuations, CONT]).nullRef;
    }
    return features.has("GC") ? this.castableType() : random.pick([FUNC, EXTERN]).nullRef;
  }

  valueType() {
    return this.random.chance(this.referenceShare) ? this.referenceType() : this.numberType();
  }

  // The type itself, or one below it that has values.
  subtype(type) {
    if (!type.heap || !this.features.has("GC") || isOpaque(type.heap)) return type;
    const heap = this.random.pick(
      this.inhabitedHeaps().filter((item) => isSubheap(item, type.heap)),
    );
    if (!heap) return type;
    return type.nullable && this.random.chance(0.5) ? heap.nullRef : heap.ref;
  }

  supertype(type) {
    if (!type.heap || !this.features.has("GC") || isOpaque(type.heap)) return type;
    let { heap } = type;
    if (isBottom(heap)) return heap.top.nullRef;
    while (heap.parent && this.random.chance(0.6)) heap = heap.parent;
    return type.nullable || this.random.chance(0.5) ? heap.nullRef : heap.ref;
  }

  // A constant expression.
  initializer(type, mayReadGlobals = true) {
    const { random, features } = this;
    const isConstant = (global) => !global.mutable && (global.import || features.has("GC"));
    const source =
      mayReadGlobals &&
      random.chance(0.3) &&
      random.pick(
        this.globals.filter((global) => isConstant(global) && isSubtype(global.type, type)),
      );
    if (source) return get(source);
    if (type.heap)
      return plainReference(this, type, (field) => this.initializer(field, mayReadGlobals));
    if (isInteger(type) && features.has("EXTENDED_CONST") && random.chance(0.3)) {
      const operand = this.initializer(type, mayReadGlobals);
      return binary(
        random.pick(["ADD", "SUB", "MUL"]),
        operand,
        constant(type, random.between(-2, 9)),
      );
    }
    return arbitraryConstant(this, type);
  }

  resultTypes() {
    const most = this.features.has("MULTIVALUE") && this.random.chance(0.35) ? 3 : 1;
    return this.random.chance(0.2) ? [] : this.random.list(1, most, () => this.valueType());
  }

  field() {
    const type = this.random.chance(0.2) ? this.random.pick([I8, I16]) : this.valueType();
    return { type, mutable: this.random.chance(0.6) };
  }

  // The parts of a new type: those of its supertype, narrowed where that is allowed, and more.
  shape(kind, supertype) {
    const { random } = this;
    if (kind === "func") {
      if (!supertype)
        return { params: random.list(0, 3, () => this.valueType()), results: this.resultTypes() };
      return {
        params: supertype.params.map((type) => this.supertype(type)),
        results: supertype.results.map((type) => this.subtype(type)),
      };
    }
    const inherited = (supertype?.fields ?? []).map(({ type, mutable }) => ({
      type: mutable ? type : this.subtype(type),
      mutable,
    }));
    if (kind === "array") return { fields: supertype ? inherited : [this.field()] };
    return { fields: [...inherited, ...random.list(0, 3, () => this.field())] };
  }

  // The type, its descriptor if it gets one, and so on.
  withDescriptors(heap) {
    const { random } = this;
    const { descriptor: supertype } = heap.parent;
    const isAllowed = heap.kind === "struct" && this.features.has("CUSTOM_DESCRIPTORS");
    if (!supertype && !(isAllowed && random.chance(heap.described ? 0.2 : 0.65))) return [heap];
    const { fields } = this.shape("struct", supertype);
    if (!supertype && random.chance(0.3))
      fields.unshift({ type: EXTERN.nullRef, mutable: random.chance(0.2) });
    heap.describeBy(
      new Heap({ kind: "struct", parent: supertype ?? STRUCT, final: heap.final, fields }),
    );
    return [heap, ...this.withDescriptors(heap.descriptor)];
  }

  // Returns the new type, and then those that came with it.
  defineType(kind) {
    const { random } = this;
    const hasGC = this.features.has("GC");
    const kin = this.heaps.filter((heap) => heap.kind === kind && !heap.described);
    const twin = random.chance(0.15) && random.pick(kin);
    const supertype = random.chance(0.6) && random.pick(kin.filter((heap) => !heap.final));
    const heap = new Heap(
      twin || {
        kind,
        parent: supertype || { func: FUNC, struct: STRUCT, array: ARRAY }[kind],
        final: !hasGC || random.chance(0.25),
        ...this.shape(kind, supertype || null),
      },
    );
    const heaps = this.withDescriptors(heap);
    this.heaps.push(...heaps);
    if (kind !== "func") this.concreteHeaps.push(...heaps);
    if (kind !== "func" || !this.features.has("STACK_SWITCHING") || random.chance(0.3))
      return heaps;
    this.continuations.push(continuationOf(heap));
    return [heap, heap.continuation];
  }

  defineTypes() {
    const { random, program } = this;
    const kinds = this.features.has("GC")
      ? random.list(2, 6, () => random.pick(["struct", "struct", "array"]))
      : [];
    for (const kind of random.shuffled([...kinds, ...random.list(1, 2, () => "func")])) {
      const members = this.defineType(kind);
      const [heap] = members;
      const joinsGroup = this.features.has("GC") && program.groups.length > 0 && random.chance(0.4);
      if (joinsGroup) program.groups.at(-1).push(...members);
      else program.groups.push(members);
      // A list or a tree.
      if (kind === "struct" && random.chance(0.3))
        heap.fields = [...heap.fields, { type: heap.nullRef, mutable: true }];
    }
    this.fields = this.heaps.flatMap((heap) =>
      (heap.fields ?? []).map((field) => ({ heap, field })),
    );
  }
}
