// Functions: their imports, their signatures and the outline of their bodies.
import { OP, typed } from "../program/instructions.mjs";
import {
  Label,
  apply,
  binary,
  branchIf,
  call,
  conditional,
  constant,
  copy,
  drop,
  effect,
  get,
  i32,
  i64,
  select,
  sequence,
  set,
  tee,
  walk,
} from "../program/tree.mjs";
import { ANY, EXTERN, F32, F64, FUNC, I32, I64, isDefaultable } from "../program/types.mjs";
import { unknownValue } from "./algebra.mjs";
import { Body } from "./body.mjs";
import { tailCall } from "./calls.mjs";
import { ARBITRARY, awkwardFloats, numberBits } from "./constants.mjs";
import { variableBox } from "./continuations.mjs";
import { crossesToHost, exportEntity, privateGlobal } from "./entities.mjs";
import { setPointer, stackFrame } from "./memory.mjs";
import { mix, observe } from "./variables.mjs";

// The host calls the export of this name once, before any other.
export const CONSTRUCTOR = "initialize";

export function importFunctions(world) {
  const { features, program } = world;
  const declare = (name, params, results = []) => {
    program.functions.push({ import: name, params, results });
    return program.functions.at(-1);
  };
  const logged = { i32: I32, i64: I64, f32: F32, f64: F64 };
  if (features.has("REFERENCE_TYPES"))
    Object.assign(logged, { func: FUNC.nullRef, extern: EXTERN.nullRef });
  if (features.has("GC")) logged.any = ANY.nullRef;
  world.logs = Object.entries(logged).map(([name, type]) => declare(`log_${name}`, [type]));
  world.logs.push(declare("log_i32", [I32])); // The same import again.
  world.callExport = declare("call_export", [I32]);
  world.throwImport = declare("throw", [I32]);
  world.disturb = declare("disturb", [], [I32]);
}

export function declareFunction(world, { params, results }, signature = null) {
  const locals = params.map((type) => ({ type, holds: type, mutable: true, isGlobal: false }));
  const declared = {
    signature,
    params,
    results,
    locals,
    label: new Label([], results),
    body: null,
  };
  world.program.functions.push(declared);
  return declared;
}

// Yields the numbers of the palette and their neighbours, in an order that only running reveals.
export function defineUnknown(world) {
  const state = (world.unknownState = privateGlobal(world, i32(world.random.word())));
  const owner = (world.unknown = declareFunction(world, { params: [], results: [I64] }));
  const x = { type: I32, isGlobal: false };
  owner.locals.push(x);
  const advance = binary("ADD", binary("MUL", get(state), i32(1664525)), i32(1013904223));
  const digit = (shift, base) => binary("REM_U", binary("SHR_U", get(x), i32(shift)), i32(base));
  const chosen = world.palette
    .map(i64)
    .reduce((rest, value, i) =>
      select(I64, rest, value, binary("AND", get(x), i32(3 << (29 - 2 * i)))),
    );
  const step = apply(OP.I64_EXTEND_I32_S, binary("SUB", digit(9, 3), i32(1)));
  const noise = binary("MUL", apply(OP.I64_EXTEND_I32_U, get(x)), i64(0x9e3779b97f4a7c15n));
  const early = branchIf(owner.label, [binary("ADD", chosen, step)], digit(13, 5));
  owner.body = sequence([I64], [set(state, tee(x, advance)), drop(early), noise]);
  world.unknownFloats = new Map([F32, F64].map((type) => [type, defineUnknownFloat(world, type)]));
}

// Likewise for a float, which is often a NaN or a zero.
function defineUnknownFloat(world, type) {
  const owner = declareFunction(world, { params: [], results: [type] });
  const x = { type: I64, isGlobal: false };
  owner.locals.push(x);
  const state = get(world.unknownState);
  const chosen = awkwardFloats(world.random, type).reduce(
    (rest, bits, i) =>
      select(type, rest, constant(type, bits), binary("AND", state, i32(7 << (8 + 3 * i)))),
    apply(typed(type, "CONVERT_I64_S"), get(x)),
  );
  owner.body = sequence([type], [set(x, call(world.unknown, [])), chosen]);
  return owner;
}

// Every function type gets a function, so that a reference to one can always be made.
export function declareFunctions(world) {
  const { random } = world;
  for (const signature of world.heaps.filter((heap) => heap.kind === "func")) {
    world.referenced.push(...random.list(1, 2, () => declareFunction(world, signature, signature)));
  }
  const helpers = random.list(0, 4, () => {
    const params = random.list(0, random.chance(0.1) ? 8 : 3, () => world.valueType());
    const helper = declareFunction(world, { params, results: world.resultTypes() });
    helper.fixedArguments = params.map((type) =>
      random.chance(0.2) ? world.initializer(type, false) : null,
    );
    return helper;
  });
  const hostType = () => {
    const type = world.valueType();
    return crossesToHost(type) ? type : I32;
  };
  const entries = random.list(1, 3, () => {
    const results = world.resultTypes().map(hostType);
    const entry = declareFunction(world, { params: random.list(0, 3, hostType), results });
    exportEntity(world, "functions", entry);
    return Object.assign(entry, { isEntry: true });
  });
  world.functions = [...random.shuffled([...world.referenced, ...helpers]), ...entries];
}

// Most locals get a value that is hard to predict; the others are read as zero, if at all.
export function declareLocals(body, count) {
  const { random, world } = body;
  return random
    .list(0, count, () => {
      const holds = world.valueType();
      const type = holds.heap && random.chance(0.4) ? world.supertype(holds) : holds;
      const local = body.temporary(type, holds);
      const isSet = type !== holds || !isDefaultable(type) || random.chance(0.75);
      const isUnknown = !type.heap && !body.isPure && random.chance(0.6);
      const value = isSet && (isUnknown ? unknownValue(world, type) : body.value(holds));
      body.publish(local);
      return isSet ? [body.assign(local, value)] : [];
    })
    .flat();
}

// The results, which depend on what a pure function observed.
function results(body) {
  const { owner, random } = body;
  const tail = !body.isPure && random.chance(0.25) && tailCall(body);
  if (tail) return [tail];
  const values = owner.results.map((type) => {
    if (!body.isPure) return body.value(type);
    if (type === I32) return mix(get(body.checksum), body.value(I32));
    return select(
      type,
      body.value(type),
      body.leaf(type),
      binary("AND", get(body.checksum), i32(4)),
    );
  });
  return random.chance(0.15) ? [effect(OP.RETURN, values)] : values;
}

// A first test of a parameter or a global, of the kind that partial inlining copies.
function guard({ owner, random, world }) {
  const tested = random.pick(
    [...owner.locals.slice(0, owner.params.length), ...world.globals].filter(
      ({ type }) => type === I32,
    ),
  );
  if (!tested || !owner.results.every((type) => type === I32)) return null;
  const condition = random.chance(0.5) ? get(tested) : apply(OP.I32_EQZ, get(tested));
  const leave = effect(
    OP.RETURN,
    owner.results.map(() => random.pick([get(tested), i32(7)])),
  );
  return conditional(new Label([], []), [condition], [leave]);
}

// A function with a `duty` has that construct among its statements.
function defineBody(world, owner, size) {
  const { random } = world;
  owner.isPure = !owner.isEntry && !owner.duty && owner.results.length > 0 && random.chance(0.35);
  owner.mayThrow = !owner.isStartUp && random.chance(owner.isEntry ? 0.1 : 0.3);
  const body = new Body(world, owner, { size, isPure: owner.isPure, mayThrow: owner.mayThrow });
  for (const parameter of owner.locals) {
    if (!isDefaultable(parameter.type)) body.initialized.push(parameter);
    if (parameter.type.heap?.isLinear) body.boxes.push(variableBox(parameter));
    else if (random.chance(0.85)) body.publish(parameter);
  }
  if (owner.isPure) body.checksum = body.temporary(I32);
  else if (random.chance(owner.isStartUp ? 0.9 : 0.15)) body.checksum = world.checksum;
  const isTiny = size < 6;
  const hasFrame = world.stackPointer && !owner.isPure && !isTiny && random.chance(0.3);
  const [prologue, epilogue] = hasFrame ? stackFrame(body) : [];
  const guards = random.chance(0.1) ? random.list(1, 2, () => guard(body)) : [];
  const nodes = [
    ...guards,
    prologue,
    ...declareLocals(body, isTiny ? 1 : 7),
    !isTiny && setPointer(body),
  ];
  const duties = () => (owner.duty ? random.list(0, 2, () => owner.duty(body, [])) : []);
  nodes.push(...duties());
  while (body.size > 2) nodes.push(body.statement());
  nodes.push(...duties());
  for (const local of isTiny ? [] : body.variables.slice(0, 10)) {
    if (body.isReadable(local) && random.chance(0.5)) nodes.push(observe(body, body.read(local)));
  }
  body.size = 3;
  nodes.push(epilogue, ...results(body));
  owner.body = sequence(owner.results, nodes.filter(Boolean));
  owner.cost = body.cost + 5;
}

// The same code as another function, or the same but for one constant.
function duplicateBody(world, owner, original) {
  const { locals, label, isPure, mayThrow, cost } = original;
  Object.assign(owner, { locals, label, isPure, mayThrow, cost, body: copy(original.body) });
  const changed =
    world.random.chance(0.6) &&
    world.random.pick([...walk([owner.body])].filter((node) => node.second === ARBITRARY));
  if (changed) changed.first = numberBits(world, changed.results[0]);
}

export function defineBodies(world) {
  const { random } = world;
  const scale = random.pick(world.starters ? [4, 6, 6, 10, 20] : [6, 10, 10, 15, 15, 20, 45]);
  const sameTypes = (a, b) => a.length === b.length && a.every((type, i) => type === b[i]);
  for (const owner of world.functions) {
    const twin =
      random.chance(0.4) &&
      world.functions.find(
        (other) =>
          other.body &&
          other.isCoroutine === owner.isCoroutine &&
          sameTypes(other.params, owner.params) &&
          sameTypes(other.results, owner.results),
      );
    const size = owner.isEntry ? 2 * scale : random.pick([0, 4, scale / 2, scale]);
    if (twin && !owner.isEntry) duplicateBody(world, owner, twin);
    else defineBody(world, owner, size);
  }
}

// Near copies of a function, enough of them to be merged and outlined. Nothing calls them, but the
// original runs whatever code it comes to share with them.
export function defineClones(world) {
  const { random } = world;
  for (const original of world.functions.filter(() => random.chance(0.6))) {
    const isExported = original.isEntry && random.chance(0.5);
    for (let left = random.between(2, 7); left > 0; left--) {
      const clone = declareFunction(world, original, original.signature);
      duplicateBody(world, clone, original);
      if (isExported) exportEntity(world, "functions", clone);
    }
  }
}

// A start function and a constructor. They mostly keep quiet, so that they can be run in advance.
export function defineStartUp(world, needsConstructor) {
  const { random, program } = world;
  const define = () => {
    const owner = Object.assign(declareFunction(world, { params: [], results: [] }), {
      isStartUp: true,
    });
    defineBody(world, owner, random.between(4, 30));
    return owner;
  };
  if (random.chance(0.12)) program.start = define();
  if (random.chance(0.15) || needsConstructor)
    exportEntity(world, "functions", define(), CONSTRUCTOR);
}
