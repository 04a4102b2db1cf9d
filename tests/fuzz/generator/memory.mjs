// Memory instructions. Nearly all of them touch one small window, so they overlap often.
import { OP } from "../program/instructions.mjs";
import {
  Node,
  apply,
  binary,
  constant,
  drop,
  effect,
  get,
  i32,
  i64,
  sequence,
  set,
  tee,
} from "../program/tree.mjs";
import { I32 } from "../program/types.mjs";
import { determinate } from "./numbers.mjs";
import { observe } from "./variables.mjs";

export const WINDOW = 256; // Pointers are below half of this.
const POINTER_MASK = 0x78;

export const isAccess = (op) => op.shape.startsWith("ACCESS");

export const masked = (body, type, mask) => binary("AND", body.value(type), constant(type, mask));

// An address on either side of the end of memory, or of the address space.
function wildAddress(body, memory) {
  const { random } = body;
  if (random.chance(0.3)) return body.value(memory.address);
  return constant(memory.address, random.pick([memory.bytes, 0, 2 ** 31]) - random.below(24));
}

function place(body, memory, alignment) {
  const { random } = body;
  const type = memory.address;
  const step = Math.max(alignment, random.pick([1, 2, 4, 4, 4, 8]));
  const near = () => random.below(24 / step) * step;
  if (body.risky()) {
    return { address: wildAddress(body, memory), offset: random.pick([0, 1, 8, 16, 2 ** 32 - 4]) };
  }
  const pointer = random.pickRecent(body.pointers.filter((item) => item.memory === memory));
  const choice = random.below(10);
  if (pointer && choice < 7) {
    if (choice < 5 && !pointer.isBelowZero) return { address: get(pointer), offset: near() };
    // Adding wraps around, which an offset would not.
    const distance = near() + (pointer.isBelowZero ? 16 : 0);
    return {
      address: binary("ADD", get(pointer), constant(type, distance)),
      offset: random.pick([0, near()]),
    };
  }
  if (random.chance(0.3)) return { address: masked(body, type, 0x7f & -step), offset: near() };
  const address = near() + random.pick([0, 0, 64, memory.bytes - 64]);
  return { address: constant(type, address), offset: random.pick([0, near()]) };
}

function access(body, op, memory, known = null) {
  const { random } = body;
  const isAtomic = op.traits.has("ATOMIC");
  if (op.name.includes("WAIT") && !memory.shared && !body.risky()) return null;
  const { address, offset } = known ?? place(body, memory, isAtomic ? op.extent : 1);
  const natural = Math.log2(op.extent);
  const alignment = isAtomic || random.chance(0.8) ? natural : random.between(0, natural);
  const operands = op.operands.slice(1).map((type) => determinate(body, body.value(type)));
  if (op.name.includes("WAIT")) operands[1] = i64(0);
  const lane = op.shape === "ACCESS_LANE" ? random.below(16 / op.extent) : null;
  return new Node(op, op.results, [address, ...operands], { memory, alignment, offset }, lane);
}

function accessFrom(body, choices) {
  const memory = body.random.pick(body.world.memories);
  const op = body.random.pick(choices);
  return memory && op ? access(body, op, memory) : null;
}

export const load = (body, type) => accessFrom(body, body.world.loads.get(type));
export const store = (body) => accessFrom(body, body.random.pick(body.world.stores));

export function atomicValue(body, type) {
  return accessFrom(
    body,
    body.world.atomics.filter((op) => op.results[0] === type),
  );
}

export function atomicStatement(body) {
  if (body.random.chance(0.2)) return effect(OP.ATOMIC_FENCE);
  return accessFrom(
    body,
    body.world.atomics.filter((op) => op.results.length === 0),
  );
}

// Declares a pointer, or moves one.
export function setPointer(body) {
  const { random } = body;
  const memory = random.pick(body.world.memories);
  if (!memory) return null;
  const type = memory.address;
  const old = random.pick(
    body.pointers.filter((item) => item.memory === memory && !item.isBelowZero),
  );
  const value =
    old && random.chance(0.4)
      ? binary("AND", binary("ADD", get(old), constant(type, 8)), constant(type, POINTER_MASK))
      : masked(body, type, random.pick([POINTER_MASK, 0x18]));
  if (old && random.chance(0.5)) return set(old, value);
  const pointer = Object.assign(body.temporary(type), { memory, isBelowZero: random.chance(0.2) });
  body.pointers.push(pointer);
  body.world.program.mayWrapAddresses ||= pointer.isBelowZero;
  return set(pointer, pointer.isBelowZero ? binary("SUB", value, constant(type, 16)) : value);
}

// The prologue and the epilogue of a C function that keeps its variables in memory.
export function stackFrame(body) {
  const {
    stackPointer,
    memories: [memory],
  } = body.world;
  const type = memory.address;
  const frame = Object.assign(body.temporary(type), { memory, isBelowZero: false });
  const moved = (base, amount) =>
    binary("AND", binary("ADD", get(base), constant(type, amount)), constant(type, POINTER_MASK));
  body.pointers.push(frame, frame);
  return [
    set(stackPointer, tee(frame, moved(stackPointer, -32))),
    set(stackPointer, moved(frame, 32)),
  ];
}

export const asI32 = (value) => (value.results[0] === I32 ? value : apply(OP.I32_WRAP_I64, value));

export function memorySize(body, type) {
  const memory = type === I32 && body.random.pick(body.world.memories);
  return memory ? asI32(new Node(OP.MEMORY_SIZE, [memory.address], [], memory)) : null;
}

export function growMemory(body) {
  const memory = body.random.pick(body.world.memories.filter((item) => item.maximum));
  if (!memory) return null;
  const size = new Node(OP.MEMORY_SIZE, [memory.address], [], memory);
  const pages = constant(memory.address, body.random.pick([0, 1, 1, 70000]));
  const grow = new Node(OP.MEMORY_GROW, [memory.address], [pages], memory);
  return sequence(
    [],
    [observe(body, size), body.random.pick([observe(body, grow), drop(grow)]), observe(body, size)],
  );
}

// The start and the length of a part of something with `size` items.
export function range(body, size, type = I32) {
  const { random } = body;
  const start = random.chance(0.4) ? 0 : random.between(0, size);
  const length = random.chance(0.4) ? size - start : random.between(0, size - start);
  if (body.risky()) return [constant(type, start), constant(type, size - start + random.below(2))];
  const varying = (limit) =>
    random.chance(0.15) ? masked(body, type, limit) : constant(type, limit);
  return [varying(start), varying(length)];
}

function bulkAddress(body, memory) {
  if (body.risky()) return wildAddress(body, memory);
  const pointer = body.random.pick(
    body.pointers.filter((item) => item.memory === memory && !item.isBelowZero),
  );
  if (pointer && body.random.chance(0.5)) return get(pointer);
  return body.random.chance(0.3)
    ? masked(body, memory.address, 0x3f)
    : constant(memory.address, body.random.below(40));
}

export function copyOrFill(body) {
  const { random, world } = body;
  const [target, source] = [random.pick(world.memories), random.pick(world.memories)];
  if (!target) return null;
  const length = (type) =>
    random.chance(0.8)
      ? constant(type, random.pick([0, 1, 2, 3, 4, 7, 8, 12, 16, 21, 32, 40]))
      : masked(body, type, 15);
  const address = bulkAddress(body, target);
  if (random.chance(0.5)) {
    const byte = random.chance(0.4) ? constant(I32, random.pick([0, 0x181, -1])) : body.value(I32);
    return effect(OP.MEMORY_FILL, [address, byte, length(target.address)], target);
  }
  const count = length(source.address === I32 ? I32 : target.address);
  return effect(OP.MEMORY_COPY, [address, bulkAddress(body, source), count], target, source);
}

// How much of a segment can be read without a trap. An active one counts as dropped.
export const usableSize = (body, segment, size) =>
  body.risky() || !(segment.offset || segment.isDropped) ? size : 0;

export function initializeMemory(body) {
  const { random, world } = body;
  const [memory, segment] = [random.pick(world.memories), random.pick(world.program.data)];
  if (!memory || !segment) return null;
  const part = range(body, usableSize(body, segment, segment.bytes.length));
  return effect(OP.MEMORY_INIT, [bulkAddress(body, memory), ...part], segment, memory);
}

export function dropData(body) {
  const segment = body.random.pick(body.world.program.data);
  const isSafe = segment && (segment.offset || segment.isDropped || body.risky());
  return isSafe ? effect(OP.DATA_DROP, [], segment) : null;
}

// Only the branch keeps this load from trapping.
export function guardedLoad(body, type) {
  const memory = body.random.pick(body.world.memories);
  const op = body.random.pick(body.world.loads.get(type));
  if (!memory || op.operands.length > 1) return null;
  const pointer = body.temporary(memory.address);
  body.world.program.mayWrapAddresses = true;
  const isInside = binary(
    "LT_U",
    tee(pointer, body.value(memory.address)),
    constant(memory.address, 128),
  );
  return body.choose(
    [type],
    isInside,
    () => [access(body, op, memory, { address: get(pointer), offset: 0 })],
    () => [body.leaf(type)],
  );
}

export const smallIndex = (body, mask) =>
  body.random.chance(0.6) ? i32(body.random.between(0, mask)) : masked(body, I32, mask);
