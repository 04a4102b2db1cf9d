// Locals, globals and the operand stack, and the ways in which a value becomes observable.
import { OP } from "../program/instructions.mjs";
import {
  Node,
  apply,
  binary,
  call,
  drop,
  effect,
  get,
  hole,
  i32,
  select,
  sequence,
  set,
  tee,
} from "../program/tree.mjs";
import {
  F32,
  F64,
  I32,
  I64,
  V128,
  isDefaultable,
  isFloat,
  isInteger,
  isSubtype,
} from "../program/types.mjs";
import { keep } from "./continuations.mjs";
import { determinate } from "./numbers.mjs";
import { referenceDigest } from "./references.mjs";

// An i32 that depends on most of the value. The value's code comes first, so it may be a hole.
export function digest(body, value) {
  const [type] = value.results;
  if (type.heap) return referenceDigest(body, value);
  if (type === I32) return value;
  if (type === F32) return apply(OP.I32_REINTERPRET_F32, determinate(body, value));
  if (type === F64) return digest(body, apply(OP.I64_REINTERPRET_F64, determinate(body, value)));
  const x = body.temporary(type);
  if (type === V128) {
    const lane = (vector, index) => new Node(OP.I64X2_EXTRACT_LANE, [I64], [vector], index);
    const low = lane(tee(x, value), 0);
    return digest(body, binary("ADD", binary("MUL", low, body.world.oddFactor), lane(get(x), 1)));
  }
  const low = apply(OP.I32_WRAP_I64, tee(x, value));
  const high = apply(OP.I32_WRAP_I64, binary("SHR_U", get(x), body.world.halfWidth));
  return binary("ADD", binary("MUL", low, i32(31)), high);
}

export const mix = (hash, next) => binary("ADD", binary("MUL", hash, i32(33)), next);

// A statement that makes the value matter: it logs it, or mixes it into the checksum.
export function observe(body, value) {
  const { world, random, checksum } = body;
  if (checksum) return set(checksum, mix(digest(body, value), get(checksum)));
  const [type] = value.results;
  const fits = ({ params }) => isSubtype(type, params[0]);
  const log = type === I32 ? random.pick(world.logs.filter(fits)) : world.logs.find(fits);
  if (!log || (type.heap && random.chance(0.8))) return call(world.logs[0], [digest(body, value)]);
  return call(log, [world.program.allowsFastMath ? determinate(body, value) : value]);
}

// A statement that uses up the value, which may be a hole.
export function consume(body, value) {
  const choice = body.random.below(10);
  const kept = choice < 7 && value.results[0].heap?.isLinear && keep(body, value);
  if (kept) return kept;
  const local = choice < 5 && body.writableLocal(value.results[0]);
  if (local) return body.assign(local, value);
  return choice < 8 ? observe(body, value) : drop(value);
}

export const consumeStack = (body, types) =>
  types.toReversed().map((type) => consume(body, hole(type)));

// A value of the same type that depends on the given one, which may be a hole.
export function transform(body, value) {
  const [type] = value.results;
  const { random } = body;
  if (isInteger(type))
    return binary(random.pick(["ADD", "SUB", "XOR", "MUL"]), value, body.value(type));
  if (isFloat(type)) return binary(random.pick(["ADD", "SUB", "MUL"]), value, body.value(type));
  return select(type, value, body.value(type), body.condition());
}

const writableLocals = (body) => body.variables.filter((local) => local.mutable);

export function setLocal(body) {
  const local = body.random.pick(writableLocals(body));
  return local ? body.assign(local, body.value(local.holds)) : null;
}

export function updateLocal(body) {
  const local = body.anyReadableLocal();
  if (!local?.mutable || local.type.heap) return null;
  return set(local, transform(body, get(local)));
}

export function declareLocal(body) {
  const type = body.world.valueType();
  const local = body.temporary(type);
  const value = body.value(type);
  body.publish(local);
  if (body.random.chance(0.7)) return body.assign(local, value);
  if (!isDefaultable(type)) body.initialized.push(local);
  return observe(body, tee(local, value));
}

export function teeLocal(body, type) {
  const local = body.random.pick(writableLocals(body).filter((item) => isSubtype(item.type, type)));
  return local ? tee(local, body.value(local.holds)) : null;
}

// A parallel assignment among locals of one type: through the stack, or through a spare local.
export function permuteLocals(body) {
  const { random } = body;
  const first = body.anyReadableLocal();
  const peers = writableLocals(body).filter(
    (local) => local.type === first?.type && local.holds === first.holds && body.isReadable(local),
  );
  const ring = random.shuffled(peers).slice(0, random.between(2, 5));
  if (ring.length < 2) return null;
  const reads = ring.map((local) => body.read(local));
  if (random.chance(0.5)) {
    const writes = random.shuffled(ring).map((local) => set(local, hole(local.type)));
    return sequence([], [...reads, ...writes]);
  }
  const spare = body.temporary(first.type);
  const last = first.type.heap || random.chance(0.6) ? get(spare) : transform(body, get(spare));
  const shifts = ring.map((local, i) => set(local, reads[i + 1] ?? last));
  return sequence([], [set(spare, reads[0]), ...shifts]);
}

// Reads a local and overwrites it while the old value is still on the stack.
export function readThenClobber(body, type) {
  const local = body.readableLocal(type);
  if (!local?.mutable) return null;
  return sequence([type], [body.read(local, type), set(local, body.value(local.holds))]);
}

function writeGlobal(body, global) {
  if (global.onlyValue) return set(global, global.onlyValue);
  const value = body.value(global.holds);
  return set(global, body.world.program.allowsFastMath ? determinate(body, value) : value);
}

export function setGlobal(body) {
  const global = body.random.pick(body.world.globals.filter((item) => item.isWritten));
  return global ? writeGlobal(body, global) : null;
}

// Reads a global, writes one that may be the same, and only then uses what it read.
export function readThenWriteGlobal(body) {
  const { random, world } = body;
  const source = random.pick(world.globals.filter((item) => item.isWritten && !item.isWriteOnly));
  if (!source) return null;
  const target = random.pick(
    world.globals.filter((item) => item.isWritten && item.type === source.type),
  );
  const saved = body.temporary(source.type);
  const steps = [
    set(saved, get(source)),
    writeGlobal(body, target),
    observe(body, transform(body, get(saved))),
  ];
  return sequence([], [...steps, observe(body, get(source))]);
}

// Code that runs once, as static initialisers do.
export function runOnce(body) {
  const { onceFlag } = body.world;
  return body.choose([], apply(OP.I32_EQZ, get(onceFlag)), () => [
    set(onceFlag, i32(1)),
    ...body.statements(2),
  ]);
}

export function observeLocal(body) {
  const local = body.anyReadableLocal();
  return local ? observe(body, body.read(local)) : null;
}

export const observeValue = (body) => observe(body, body.value(body.world.valueType()));
export const dropValue = (body) => drop(body.value(body.world.valueType()));
export const nop = () => effect(OP.NOP);
export const repeatedValue = (body, type) => body.recall(type);
export const conditionValue = (body, type) => (type === I32 ? body.condition() : null);

export const selectValue = (body, type) =>
  select(type, body.value(type), body.value(type), body.condition());

export const valueAcrossStatements = (body, type) =>
  sequence([type], [body.value(type), ...body.statements(2)]);

export const valueAfterStatements = (body, type) =>
  sequence([type], [...body.statements(2), body.value(type)]);

// Pushes several values, does other things, and only then uses them.
export function stackedValues(body) {
  const types = body.random.list(1, 4, () => body.world.valueType());
  return sequence([], [...body.values(types), ...body.statements(1), ...consumeStack(body, types)]);
}

// More live values than one or two machine words, or one-byte local indices, can cover.
export function manyLiveLocals(body) {
  const { random } = body;
  if (!body.world.takeRarity("many locals")) return null;
  const locals = random.list(
    ...random.pick([
      [62, 70],
      [126, 140],
    ]),
    () => body.temporary(random.chance(0.9) ? I32 : I64),
  );
  const seed = body.temporary(I32);
  const writes = locals.map((local, i) => {
    const next = tee(seed, mix(get(seed), i32(i)));
    return set(local, local.type === I32 ? next : apply(OP.I64_EXTEND_I32_S, next));
  });
  const start = set(seed, body.value(I32));
  for (const local of random.shuffled(locals).slice(0, 8)) body.publish(local);
  const between = body.statements(4);
  const narrowed = (local) =>
    local.type === I32 ? get(local) : apply(OP.I32_WRAP_I64, get(local));
  const sum = random.shuffled(locals).map(narrowed).reduce(mix);
  body.cost += 2 * locals.length * body.repeats;
  return sequence([], [start, ...writes, ...between, observe(body, sum)]);
}
