// Tables of data that are long and regular enough for `--filter-data`.
import { OP } from "../program/instructions.mjs";
import { Node, apply, binary, constant, get, i32 } from "../program/tree.mjs";
import { ARRAY, Heap, I8, I16, I32, I64, isPacked } from "../program/types.mjs";
import { exportEntity } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { mix } from "./variables.mjs";

const ADDRESS = 8192; // Far above what the rest of a program touches.
const SAMPLES = 12;
const ELEMENT_SIZES = new Map([[I8, 1], [I16, 2], [I32, 4], [I64, 8]]);

// Each field climbs by about its own step.
function recordBytes(random) {
  const width = random.pick([1, 2, 4]);
  const fields = random.list(1, 5, () => ({ value: random.word(), step: random.below(900) }));
  const bytes = new Uint8Array(8 * random.between(400, 700));
  for (let i = 0; i < bytes.length; i++) {
    const field = fields[Math.floor(i / width) % fields.length];
    if (i % width === 0) field.value += field.step + random.below(2);
    bytes[i] = field.value >>> (8 * (i % width));
  }
  return bytes;
}

// `read(index)` gives an i32. The host's argument moves the places that are read.
function defineReader(world, count, read) {
  const reader = declareFunction(world, { params: [I32], results: [I32] });
  const place = () =>
    binary("REM_U", binary("ADD", get(reader.locals[0]), i32(world.random.below(count))), i32(count));
  reader.body = Array.from({ length: SAMPLES }, () => read(place())).reduce(mix);
  exportEntity(world, "functions", reader, `records${world.program.exports.length}`);
}

function defineInMemory(world, memory) {
  const bytes = recordBytes(world.random);
  const offset = ADDRESS + world.random.below(8);
  world.program.data.push({ memory, offset: constant(memory.address, offset), bytes });
  defineReader(world, bytes.length, (index) => {
    const address = memory.address === I64 ? apply(OP.I64_EXTEND_I32_U, index) : index;
    return new Node(OP.I32_LOAD8_U, [I32], [address], { memory, alignment: 0, offset });
  });
}

function defineInArray(world, heap) {
  const segment = { bytes: recordBytes(world.random) };
  world.program.data.push(segment);
  const { type } = heap.fields[0];
  const [size, skipped] = [ELEMENT_SIZES.get(type), world.random.pick([0, 0, 8, 3])];
  const count = Math.floor((segment.bytes.length - skipped) / size);
  defineReader(world, count, (index) => {
    const array = new Node(OP.ARRAY_NEW_DATA, [heap.ref], [i32(skipped), i32(count)], heap, segment);
    if (isPacked(type)) return new Node(OP.ARRAY_GET_U, [I32], [array, index], heap);
    const element = new Node(OP.ARRAY_GET, [type], [array, index], heap);
    return type === I64 ? apply(OP.I32_WRAP_I64, element) : element;
  });
}

export function defineRecords(world) {
  const { program, random, features } = world;
  program.hasRecords = true;
  const memory = random.pick(program.memories.filter(({ tinyPages }) => !tinyPages));
  if (memory) defineInMemory(world, memory);
  if (!features.has("GC") || !features.has("BULK_MEMORY")) return;
  for (const type of random.list(1, 3, () => random.pick([...ELEMENT_SIZES.keys()]))) {
    const heap = new Heap({ kind: "array", parent: ARRAY, fields: [{ type, mutable: random.chance(0.9) }] });
    program.groups.push([heap]);
    random.list(1, 2, () => defineInArray(world, heap));
  }
}
