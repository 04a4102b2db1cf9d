// Everything in a module but its types and functions.
import { binary, constant, functionReference, get, i32, nullOf } from "../program/tree.mjs";
import { FUNC, I32, I64, V128, isDefaultable, isOpaque } from "../program/types.mjs";
import { WINDOW } from "./memory.mjs";
import { ARRAY_LENGTH } from "./objects.mjs";
import { TABLE_SIZE } from "./tables.mjs";

const PAGE = 65536;

// JavaScript can pass and receive it, and zero or null will do as an argument.
export const crossesToHost = (type) =>
  type !== V128 && !(type.heap && isOpaque(type.heap)) && isDefaultable(type);

export function exportEntity(
  { program },
  kind,
  entity,
  name = `${kind[0]}${program.exports.length}`,
) {
  program.exports.push({ name, kind, entity });
}

// Makes the entity an import or an export, now and then.
function expose(world, kind, entity, importChance, exportChance) {
  if (world.random.chance(importChance)) entity.import = `${kind}${world.program[kind].length}`;
  if (world.random.chance(exportChance)) exportEntity(world, kind, entity);
  world.program[kind].push(entity);
}

// The same import again: two indices for one object.
function importTwice(world, kind, entity) {
  if (!entity.import || world.random.chance(0.4)) return [];
  world.program[kind].push({ ...entity });
  return [world.program[kind].at(-1)];
}

const addressType = ({ random, features }) =>
  features.has("MEMORY64") && random.chance(0.7) ? I64 : I32;

// A global that only the fuzzer's own idioms touch.
export function privateGlobal({ program }, initializer) {
  const global = { isGlobal: true, type: initializer.results[0], mutable: true, initializer };
  program.globals.push(global);
  return global;
}

export function defineGlobals(world) {
  const { random, features } = world;
  for (let count = random.between(1, 6); count > 0; count--) {
    const holds = world.valueType();
    const mutable = random.chance(0.7);
    const type = random.chance(0.3) ? world.supertype(holds) : holds;
    const isPublic =
      type === holds && crossesToHost(type) && (!mutable || features.has("MUTABLE_GLOBALS"));
    const global = { isGlobal: true, type, holds, mutable, import: null };
    expose(world, "globals", global, isPublic && !type.heap ? 0.25 : 0, isPublic ? 0.25 : 0);
    global.initializer = global.import ? null : world.initializer(holds);
    global.isWritten = mutable && random.chance(0.85);
    global.isWriteOnly = mutable && random.chance(0.1);
    // Written, but only ever with one value, which may be the one that it starts with.
    if (!type.heap && !global.import && random.chance(0.15)) {
      global.onlyValue = random.chance(0.6) ? global.initializer : world.initializer(type, false);
    }
    world.globals.push(global, ...importTwice(world, "globals", global));
  }
}

// Runs of zeros of all lengths, between other bytes.
function segmentBytes(random) {
  const runs = random.list(0, 6, () =>
    random.chance(0.5)
      ? Array(random.pick([1, 3, 7, 12, 20, 40])).fill(0)
      : random.list(1, 16, () =>
          random.pick([random.below(256), random.below(256), 0x80, 0xff, 1]),
        ),
  );
  return Uint8Array.from(runs.flat().slice(0, WINDOW / 2));
}

function segmentOffset(world, type, offset) {
  const { random, features } = world;
  if (!features.has("EXTENDED_CONST") || random.chance(0.7)) return constant(type, offset);
  // The same number, if only the optimizer knew.
  const unknown = random.pick(
    world.globals.filter((item) => item.import && !item.mutable && item.type === type),
  );
  const base = unknown ? binary("MUL", get(unknown), constant(type, 0)) : constant(type, 0);
  return binary("ADD", base, constant(type, offset));
}

export function defineMemories(world) {
  const { random, features, program } = world;
  const count = random.chance(0.08) ? 0 : features.has("MULTIMEMORY") ? 2 : 1;
  for (let i = 0; i < count; i++) {
    const tinyPages = features.has("CUSTOM_PAGE_SIZES");
    const minimum = tinyPages ? 4 * WINDOW : 1;
    const shared = features.has("THREADS") && random.chance(0.5);
    const memory = {
      address: addressType(world),
      minimum,
      shared,
      tinyPages,
      maximum: shared || random.chance(0.7) ? minimum + random.below(3) : 0,
      bytes: tinyPages ? minimum : PAGE,
    };
    expose(world, "memories", memory, 0.12, 0.75);
    // The host may give more than an import asks for.
    if (memory.import && random.chance(0.3)) memory.declared = 0;
    if (count > 1) importTwice(world, "memories", memory);
    for (let segments = random.between(0, 4); segments > 0; segments--) {
      const bytes = segmentBytes(random);
      const overhang = random.chance(world.risk / 2) ? 1 : 0;
      const offset =
        overhang || random.chance(0.1)
          ? memory.bytes - bytes.length + overhang
          : random.pick([0, random.below(WINDOW / 2)]);
      program.data.push({ memory, offset: segmentOffset(world, memory.address, offset), bytes });
    }
  }
  if (features.has("BULK_MEMORY")) {
    program.data.push(
      ...random.list(0, 3, () => ({ bytes: segmentBytes(random), isDropped: random.chance(0.15) })),
    );
    program.data = random.shuffled(program.data);
  }
}

function activeElements(world, table, start, items) {
  const isPlain = table.type === FUNC.nullRef && items.every((item) => item.op.name === "REF_FUNC");
  const type =
    isPlain && (!world.features.has("REFERENCE_TYPES") || world.random.chance(0.7))
      ? null
      : table.type;
  const offset = segmentOffset(world, table.address, start);
  world.program.elements.push({ table, offset, type, holds: table.holds, items });
}

// Functions of several types that stay where the segments put them. The last segment wins.
function fillConstantTable(world, table) {
  const { random, features } = world;
  table.slots = Array(TABLE_SIZE).fill(null);
  for (let segments = random.between(1, 3); segments > 0; segments--) {
    const start = random.below(TABLE_SIZE - 2);
    const targets = random.list(1, TABLE_SIZE - start, () =>
      features.has("REFERENCE_TYPES") && random.chance(0.1) ? null : random.pick(world.referenced),
    );
    table.slots.splice(start, targets.length, ...targets);
    activeElements(
      world,
      table,
      start,
      targets.map((target) => (target ? functionReference(target) : nullOf(FUNC))),
    );
  }
}

export function defineTables(world) {
  const { random, features, program } = world;
  const hasMany = features.has("REFERENCE_TYPES");
  for (let count = random.between(0, hasMany ? 3 : 1); count > 0; count--) {
    const kind = random.pick(
      hasMany ? ["constant", "uniform", "storage"] : ["constant", "constant", "uniform"],
    );
    const signature = kind === "uniform" ? random.pick(world.referenced).signature : null;
    let type = kind === "storage" ? world.referenceType() : FUNC.nullRef;
    if (signature && features.has("GC") && random.chance(0.5))
      type = random.pick([signature.ref, signature.nullRef]);
    const table = {
      type,
      signature,
      holds: signature?.ref ?? type,
      address: addressType(world),
      minimum: TABLE_SIZE,
      maximum: random.chance(0.7) ? TABLE_SIZE + random.below(5) : 0,
    };
    const isPublic = type === FUNC.nullRef;
    expose(world, "tables", table, isPublic ? 0.1 : 0, isPublic ? 0.2 : 0);
    if (!type.nullable) table.initializer = world.initializer(table.holds, false);
    const items = (length) =>
      random.list(length, length, () => world.initializer(table.holds, features.has("GC")));
    if (kind === "constant") fillConstantTable(world, table);
    else if (kind === "uniform" || random.chance(0.5))
      activeElements(world, table, 0, items(TABLE_SIZE));
    if (hasMany && kind !== "constant" && random.chance(0.6)) {
      const length = random.between(ARRAY_LENGTH - 1, ARRAY_LENGTH + 1);
      program.elements.push({
        type,
        holds: table.holds,
        items: items(length),
        isDropped: random.chance(0.15),
      });
    }
  }
}

// Passive segments for arrays of references to be made from.
export function defineArrayElements(world) {
  for (const { heap, field } of world.fields) {
    if (heap.kind !== "array" || !field.type.heap) continue;
    const items = world.random.list(ARRAY_LENGTH, ARRAY_LENGTH, () =>
      world.initializer(field.type),
    );
    world.program.elements.push({ type: field.type, holds: field.type, items });
  }
}

export function defineTags(world) {
  const { random, features } = world;
  if (!features.has("EXCEPTION_HANDLING")) return;
  for (let count = random.between(1, 3); count > 0; count--) {
    const params = random.list(0, features.has("MULTIVALUE") ? 3 : 1, () => world.valueType());
    const isPublic = params.every((type) => type === I32 || type === I64);
    const tag = { params, results: [] };
    expose(world, "tags", tag, isPublic ? 0.15 : 0, isPublic ? 0.3 : 0);
    world.tags.push(tag, ...importTwice(world, "tags", tag));
  }
}

export function defineRuntimeState(world) {
  const [memory] = world.memories;
  world.fuel = privateGlobal(world, i32(world.random.between(2, 8)));
  world.checksum = privateGlobal(world, i32(1));
  world.onceFlag = privateGlobal(world, i32(0));
  world.stackPointer = memory && privateGlobal(world, constant(memory.address, WINDOW / 4));
}
