// Runs a module in node, as a host that watches and meddles, and compares two such runs.
import { setFlagsFromString } from "node:v8";
import { Script, createContext } from "node:vm";
import { CONSTRUCTOR } from "../generator/functions.mjs";
import { WINDOW } from "../generator/memory.mjs";
import { encode } from "../program/encode.mjs";
import { OP } from "../program/instructions.mjs";
import { Label, call, conditional, effect } from "../program/tree.mjs";
import { I32, I64 } from "../program/types.mjs";
import { COMPILE_OPTIONS } from "./strings.mjs";

// Each module runs once, so compiling it must be cheap, and so must reserving its memory.
for (const flag of [
  "--experimental-wasm-wasmfx",
  "--no-turboshaft-wasm-load-elimination", // Stack switching needs this compiler, and crashes here.
  "--no-wasm-opt",
  "--no-wasm-loop-unrolling",
  "--no-wasm-loop-peeling",
  "--experimental-wasm-custom-descriptors",
  "--experimental-wasm-js-interop",
  "--wasm-allow-mixed-eh-for-testing",
  "--liftoff",
  "--no-wasm-tier-up",
  "--no-wasm-dynamic-tiering",
  "--wasm-num-compilation-tasks=0",
  "--no-wasm-lazy-compilation",
  "--single-threaded-gc",
])
  setFlagsFromString(flag);

const MAX_TICKS = 60000;
const ARGUMENTS = [
  [0, 0, 0],
  [1, -7, 2147483647],
];

// Node implements none of the first four, and lets a delegated exception slip past a `try_table`.
export const runsInNode = ({ features }, lowering = null) =>
  (!features.has("STRINGS") || Boolean(lowering?.reference)) &&
  !features.has("SWITCH") &&
  !features.has("WIDE_ARITHMETIC") &&
  !features.has("CUSTOM_PAGE_SIZES") &&
  !(features.has("DELEGATE") && features.has("EXNREF"));

const spell = (value) => (Object.is(value, -0) ? "-0" : String(value));
const numberFor = (type) => (type === I64 ? BigInt : Number);
const typeName = (type) => type.name.toLowerCase();

function limits({ address, minimum, maximum, shared }) {
  const size = numberFor(address);
  return {
    address: typeName(address),
    initial: size(minimum),
    maximum: maximum ? size(maximum) : undefined,
    shared,
  };
}

// A number for any numeric type, since JavaScript converts a string to each of them.
const argumentFor = (type, number) => (type.heap ? null : String(number));

// Exchanges two functions of one type, which keeps every call through the table safe.
function swapSlots(table, { slots, address }) {
  const first = slots ? slots.findIndex(Boolean) : 0;
  const last = slots
    ? slots.findLastIndex((slot) => slot?.signature === slots[first]?.signature)
    : 1;
  const [i, j] = [Math.max(first, 0), last].map(numberFor(address));
  const moved = table.get(i);
  table.set(i, table.get(j));
  table.set(j, moved);
}

class Host {
  trace = []; // Pairs of a name and a value.
  memories = [];
  globals = [];
  tables = [];
  tags = [];
  entries = []; // The exported functions.
  escaped = []; // The functions that the module handed out.
  prototypes = []; // The objects in imported globals.
  identities = new Map();
  trapped = false;
  ticks = 0;
  comparedLength = Infinity; // Of the trace.

  constructor(program, { isClosedWorld, prepare, lowering, sideFile }) {
    Object.assign(this, { program, isClosedWorld, prepare, lowering, sideFile });
  }

  stopComparing() {
    this.comparedLength = Math.min(this.comparedLength, this.trace.length);
  }

  lowered(entity) {
    return this.lowering?.entity?.(entity) ?? entity;
  }

  // Functions may be merged, so only objects show their identity, and that of their prototype.
  describe(value) {
    if (Array.isArray(value)) return value.map((item) => spell(this.describe(item))).join();
    if (typeof value === "function") {
      if (this.escaped.length < 4) this.escaped.push(value);
      return "function";
    }
    if (typeof value !== "object" || value === null) return value;
    if (!this.identities.has(value)) this.identities.set(value, `object ${this.identities.size}`);
    const prototype = this.prototypes.indexOf(Object.getPrototypeOf(value));
    return `${this.identities.get(value)}${prototype < 0 ? "" : ` with prototype ${prototype}`}`;
  }

  memoryHash() {
    let hash = 0;
    for (const memory of this.memories) {
      if (memory.words.length === 0)
        memory.words = new Int32Array(memory.object.buffer, 0, WINDOW / 4);
      for (let i = 0; i < WINDOW / 4; i++) hash = (Math.imul(hash, 31) + memory.words[i]) | 0;
    }
    return hash;
  }

  record(name, value) {
    const { trace } = this;
    trace.push(name, this.describe(value), "memory", this.memoryHash());
    for (const { object } of this.globals) trace.push("global", this.describe(object.value));
  }

  disturb() {
    const number = this.trace.length;
    this.record("disturb", number);
    for (const { words } of this.memories) words[number % 8] = ~number;
    for (const { object, entity } of this.globals) {
      if (entity.mutable) object.value = argumentFor(entity.type, number);
    }
    for (const { object, entity } of this.tables) swapSlots(object, entity);
    return number;
  }

  importedFunction(name) {
    switch (name) {
      case "is_overdue":
        return () => ++this.ticks > MAX_TICKS;
      case "disturb":
        return () => this.disturb();
      case "throw":
        return (condition) => {
          this.record(name, condition);
          if (condition) throw this;
        };
      case "call_export":
        return (position) => {
          this.record(name, position);
          const entry = this.entries[(position >>> 0) % this.entries.length];
          entry?.object(...entry.entity.params.map((type) => argumentFor(type, 0)));
        };
      default:
        return (value) => this.record(name, value);
    }
  }

  watch(kind, entity, object) {
    const list = kind === "functions" ? this.entries : this[kind];
    list.push({ entity, object, words: [] });
    return object;
  }

  imports() {
    const makers = {
      memories: (entity) => new WebAssembly.Memory(limits(entity)),
      tables: (entity) => new WebAssembly.Table({ element: "anyfunc", ...limits(entity) }),
      globals: ({ type, mutable }) =>
        type.heap
          ? new WebAssembly.Global(
              { value: "externref" },
              this.prototypes[this.prototypes.push({}) - 1],
            )
          : new WebAssembly.Global({ value: typeName(type), mutable }, "11"),
      tags: ({ params }) => new WebAssembly.Tag({ parameters: params.map(typeName) }),
    };
    const fuzz = {};
    for (const { import: name } of this.program.functions) {
      if (name) fuzz[name] = this.importedFunction(name);
    }
    for (const [kind, make] of Object.entries(makers)) {
      for (const entity of this.program[kind].map((item) => this.lowered(item))) {
        if (entity.import) fuzz[entity.import] ??= this.watch(kind, entity, make(entity));
      }
    }
    const callLast = (...operands) => operands.pop()(...operands);
    const imports = { fuzz, "binaryen-intrinsics": { "call.without.effects": callLast } };
    return this.lowering?.imports?.(imports, this) ?? imports;
  }

  // Traps may swap with each other, so they all look alike.
  describeFailure(error) {
    if (error instanceof WebAssembly.RuntimeError) {
      this.trapped = true;
      return "trap";
    }
    if (error === this) return "host exception";
    if (!(error instanceof WebAssembly.Exception)) return error.name;
    const tag = this.tags.find(({ object }) => error.is(object));
    return `exception ${tag?.entity.params.map((_, i) => error.getArg(tag.object, i)) ?? ""}`;
  }

  // Returns whether the action returned.
  attempt(name, action) {
    try {
      this.record(name, action());
      return true;
    } catch (error) {
      this.record(name, this.describeFailure(error));
      return false;
    }
  }

  // An evaluated constructor may have lost its export.
  startUp(module, imports) {
    const instance = new WebAssembly.Instance(module, imports);
    const exports = this.lowering?.exports?.(instance.exports, this) ?? instance.exports;
    for (const { name, kind, entity } of this.program.exports) {
      if (name !== CONSTRUCTOR) this.watch(kind, this.lowered(entity), exports[name]);
    }
    this.prepare?.(this);
    exports[CONSTRUCTOR]?.();
  }

  run(module) {
    const imports = this.imports();
    if (!this.attempt("start up", () => this.startUp(module, imports))) return;
    for (const numbers of ARGUMENTS) {
      this.entries.forEach(({ entity, object }, position) =>
        this.attempt(`export ${position}`, () =>
          object(...entity.params.map((type, i) => argumentFor(type, numbers[i]))),
        ),
      );
    }
    for (const { entity, object } of this.tables) {
      const size = numberFor(entity.address);
      const items = Array.from({ length: Number(object.length) }, (_, i) => object.get(size(i)));
      this.record("table", items);
    }
    // Node lets such a function return a continuation, and then crashes on looking at it.
    if (this.isClosedWorld || this.program.features.has("STACK_SWITCHING")) return;
    for (const escaped of [...this.escaped]) this.attempt("escaped", () => escaped("3", "4", "5"));
  }
}

const watchdog = new Script("action()");
const watched = createContext({ action: null });

// What the host saw. `bytes` are the program, or what the optimizer made of it. A time limit
// costs a thread, so it is optional.
export function execute(program, bytes, { timeLimit, ...settings }) {
  const host = new Host(program, settings);
  try {
    const module = new WebAssembly.Module(bytes, COMPILE_OPTIONS);
    watched.action = () => host.run(module);
    watchdog.runInContext(watched, { timeout: timeLimit });
  } catch (error) {
    const isExpected =
      error instanceof WebAssembly.CompileError || error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    if (!isExpected) throw error;
    return { failure: error.message };
  }
  const memories = host.memories.map(({ object }) => Buffer.from(object.buffer));
  const { trace, trapped, ticks, comparedLength } = host;
  // The instance keeps its host alive until a full collection, so the host lets go of the rest.
  for (const key of Object.keys(host)) host[key] = null;
  return { trace, trapped, ticks, memories, comparedLength };
}

// Whether the program is done within a fixed number of calls and loop trips. Counting them tells
// much sooner than a timer would.
export function endsSoon(program) {
  const clock = { import: "is_overdue", params: [], results: [I32] };
  const check = conditional(new Label([], []), [call(clock, [])], [effect(OP.UNREACHABLE)]);
  const timed = { ...program, functions: [...program.functions, clock] };
  return execute(timed, encode(timed, [check]), {}).ticks <= MAX_TICKS;
}

// The first difference between two runs, or null.
export function difference(before, after, lowering) {
  for (let i = 0; i < Math.max(before.trace.length, after.trace.length); i++) {
    if (i === after.comparedLength) return null;
    if (Object.is(before.trace[i], after.trace[i])) continue;
    const quote = ({ trace }) =>
      trace
        .slice(i & ~1, (i & ~1) + 2)
        .map(spell)
        .join(" ") || "the end";
    return `${quote(before)} became ${quote(after)}`;
  }
  const isKept = (memory, i) =>
    memory.equals(after.memories[i].subarray(0, lowering?.growsMemory && memory.length));
  return before.memories.every(isKept) ? null : "memory differs";
}
