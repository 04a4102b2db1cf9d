// Structs and arrays. Every array has at least ARRAY_LENGTH items, so small indices are safe.
import { OP } from "../program/instructions.mjs";
import { Node, effect, get, i32, sequence, set } from "../program/tree.mjs";
import {
  F32,
  F64,
  I16,
  I32,
  I64,
  I8,
  V128,
  isDefaultable,
  isPacked,
  isSubtype,
  unpacked,
} from "../program/types.mjs";
import { retryLoop } from "./loops.mjs";
import { smallIndex, usableSize } from "./memory.mjs";
import { observe } from "./variables.mjs";

export const ARRAY_LENGTH = 4;

const BYTE_SIZES = new Map([
  [I8, 1],
  [I16, 2],
  [I32, 4],
  [F32, 4],
  [I64, 8],
  [F64, 8],
  [V128, 16],
]);

// A new object, with operands from `make(type)`.
export function allocate({ random, nesting, risk }, heap, make) {
  const build = (op, operands, count = null) => new Node(op, [heap.ref], operands, heap, count);
  const isDefault = heap.fields.every((field) => isDefaultable(field.type)) && random.chance(0.2);
  const fill = (field) => make(unpacked(field.type));
  if (heap.descriptor) {
    const { ref, nullRef } = heap.descriptor.exact;
    const fields = isDefault ? [] : heap.fields.map(fill);
    const descriptor = make(random.chance(risk / 2) ? nullRef : ref);
    return build(isDefault ? OP.STRUCT_NEW_DEFAULT_DESC : OP.STRUCT_NEW_DESC, [
      ...fields,
      descriptor,
    ]);
  }
  if (heap.kind === "struct") {
    return isDefault
      ? build(OP.STRUCT_NEW_DEFAULT, [])
      : build(OP.STRUCT_NEW, heap.fields.map(fill));
  }
  const length = ARRAY_LENGTH + random.below(2);
  if (isDefault) return build(OP.ARRAY_NEW_DEFAULT, [i32(length)]);
  if (nesting > 1 || random.chance(0.5))
    return build(OP.ARRAY_NEW, [fill(heap.fields[0]), i32(length)]);
  return build(
    OP.ARRAY_NEW_FIXED,
    random.list(length, length, () => fill(heap.fields[0])),
    length,
  );
}

// The object that an instruction works on. Its static type is often nullable when it is not null.
function receiver(body, heap) {
  if (body.risky()) return body.value(heap.nullRef);
  const local = body.random.chance(0.6) && body.readableLocal(heap.ref);
  return local ? body.read(local, heap.nullRef) : body.value(heap.ref);
}

const itemIndex = (body) => smallIndex(body, (body.risky() ? 2 * ARRAY_LENGTH : ARRAY_LENGTH) - 1);

export function readField(body, heap, field, object, index = i32(body.random.below(ARRAY_LENGTH))) {
  const suffix = isPacked(field.type) ? body.random.pick(["_S", "_U"]) : "";
  const results = [unpacked(field.type)];
  if (heap.kind === "array")
    return new Node(OP[`ARRAY_GET${suffix}`], results, [object, index], heap);
  return new Node(OP[`STRUCT_GET${suffix}`], results, [object], heap, heap.fields.indexOf(field));
}

function writeField(body, heap, field, object) {
  const value = body.value(unpacked(field.type));
  if (heap.kind === "array") return effect(OP.ARRAY_SET, [object, itemIndex(body), value], heap);
  return effect(OP.STRUCT_SET, [object, value], heap, heap.fields.indexOf(field));
}

export function getField(body, type) {
  const { heap, field } =
    body.random.pick(
      body.world.fields.filter((item) => isSubtype(unpacked(item.field.type), type)),
    ) ?? {};
  if (!heap) return null;
  return readField(
    body,
    heap,
    field,
    receiver(body, heap),
    heap.kind === "array" && itemIndex(body),
  );
}

export function setField(body) {
  const { heap, field } =
    body.random.pick(body.world.fields.filter((item) => item.field.mutable)) ?? {};
  return heap ? writeField(body, heap, field, receiver(body, heap)) : null;
}

// Reads and writes of one field, through a new object and through others that may be the same.
export function objectLifetime(body) {
  const { random, world } = body;
  const { heap, field } = random.pick(world.fields) ?? {};
  if (!heap) return null;
  const local = body.temporary(heap.nullRef, heap.ref);
  const create = set(
    local,
    random.chance(0.7) ? allocate(world, heap, (type) => body.value(type)) : body.value(heap.ref),
  );
  // Outside these statements the local may still be null.
  const isShared = random.chance(0.6);
  if (isShared) body.publish(local, false);
  body.ties++;
  const object = () => (random.chance(0.7) ? get(local) : receiver(body, heap));
  const step = () => {
    const choice = random.below(5);
    if (choice === 0) return body.statement();
    if (choice < 3 && field.mutable && !body.isPure) return writeField(body, heap, field, object());
    return observe(body, readField(body, heap, field, object()));
  };
  const steps = () => random.list(2, 5, step);
  const retried = random.chance(0.3) && retryLoop(body, steps);
  const nodes = retried ? [retried] : steps();
  if (isShared) body.retract(local);
  return sequence([], [create, ...nodes]);
}

const arrayTypes = (body) => body.world.concreteHeaps.filter((heap) => heap.kind === "array");

export function arrayLength(body, type) {
  const heap = type === I32 && body.random.pick(arrayTypes(body));
  return heap ? new Node(OP.ARRAY_LEN, [I32], [receiver(body, heap)]) : null;
}

// A segment with at least ARRAY_LENGTH items for this array, or undefined. Floats would get NaNs
// with known bits, which is harmless.
function sourceSegment(body, heap) {
  const { data, elements } = body.world.program;
  const { type } = heap.fields[0];
  const fitting = type.heap
    ? elements.filter(
        (item) =>
          item.type &&
          isSubtype(item.type, type) &&
          usableSize(body, item, item.items.length) >= ARRAY_LENGTH,
      )
    : data.filter(
        (item) => usableSize(body, item, item.bytes.length) >= ARRAY_LENGTH * BYTE_SIZES.get(type),
      );
  return body.random.pick(fitting);
}

export function arrayFromSegment(body, type) {
  const heap = body.random.pick(arrayTypes(body).filter((item) => isSubtype(item.ref, type)));
  const segment = heap && sourceSegment(body, heap);
  if (!segment) return null;
  const op = segment.bytes ? OP.ARRAY_NEW_DATA : OP.ARRAY_NEW_ELEM;
  return new Node(op, [heap.ref], [i32(body.risky() ? 40 : 0), i32(ARRAY_LENGTH)], heap, segment);
}

export function bulkArrayWrite(body) {
  const { random } = body;
  const heap = random.pick(arrayTypes(body).filter((item) => item.fields[0].mutable));
  if (!heap) return null;
  const place = () => [receiver(body, heap), smallIndex(body, 1)];
  const count = smallIndex(body, body.risky() ? 7 : 3);
  const segment = random.chance(0.4) && sourceSegment(body, heap);
  if (segment) {
    const op = segment.bytes ? OP.ARRAY_INIT_DATA : OP.ARRAY_INIT_ELEM;
    return effect(op, [...place(), smallIndex(body, 1), count], heap, segment);
  }
  if (random.chance(0.5)) return effect(OP.ARRAY_COPY, [...place(), ...place(), count], heap, heap);
  return effect(
    OP.ARRAY_FILL,
    [...place(), body.value(unpacked(heap.fields[0].type)), count],
    heap,
  );
}
