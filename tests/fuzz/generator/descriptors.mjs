// Custom descriptors: reading one, and the casts and branches that compare one. Exact types need no
// productions, since they are among the world's heap types.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  block,
  branch,
  drop,
  effect,
  functionReference,
  get,
  hole,
  i32,
  nullOf,
  select,
  sequence,
  set,
  tee,
  test,
} from "../program/tree.mjs";
import { ANY, FUNC, Heap, I32, STRUCT, isSubheap, isSubtype } from "../program/types.mjs";
import { Body } from "./body.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { allocate } from "./objects.mjs";
import { branchOnCast, remainder, widened } from "./references.mjs";
import { consume, consumeStack, observe } from "./variables.mjs";

// These take an exact heap type too.
const descriptorType = ({ descriptor, exactOf }) => exactOf?.descriptor?.exact ?? descriptor;

export const descriptorOf = (heap, object) =>
  new Node(OP.REF_GET_DESC, [descriptorType(heap).ref], [object], heap.exactOf ?? heap);

export function castByDescriptor(type, object, descriptor) {
  const op = type.nullable ? OP.REF_CAST_DESC_EQ_NULL : OP.REF_CAST_DESC_EQ;
  return new Node(op, [type], [object, descriptor], type.heap);
}

const describedHeap = ({ random, world }, accepts) =>
  random.pick(world.inhabitedHeaps().filter((heap) => descriptorType(heap) && accepts(heap)));

// A type with a descriptor, at or below this one; or undefined.
function describedBelow(body, type) {
  const heap = describedHeap(body, (item) => isSubheap(item, type.heap));
  return heap && (type.nullable && body.random.chance(0.5) ? heap.nullRef : heap.ref);
}

export function getDescriptor(body, type) {
  const heap = describedHeap(body, (item) => isSubtype(descriptorType(item).ref, type));
  return heap ? descriptorOf(heap, body.value(body.risky() ? heap.nullRef : heap.ref)) : null;
}

// Its static type is often nullable when it is not null.
function descriptorValue(body, heap) {
  const { ref, nullRef } = descriptorType(heap);
  if (body.risky()) return body.value(nullRef);
  return body.random.chance(0.3) ? widened(nullRef, body.value(ref)) : body.value(ref);
}

// An object, as a `source`, and its own descriptor.
function matchingPair(body, { heap }, source) {
  const { random, world } = body;
  if (random.chance(0.5)) {
    const object = body.temporary(heap.nullRef);
    const value = new Node(OP.REF_AS_NON_NULL, [heap.ref], [tee(object, body.value(heap.ref))]);
    return [widened(source, value), descriptorOf(heap, get(object))];
  }
  const concrete = heap.exactOf ?? heap;
  const descriptor = body.temporary(concrete.descriptor.exact.nullRef);
  const made = allocate(world, concrete, (type) => body.value(type));
  made.operands.push(tee(descriptor, made.operands.pop()));
  return [random.chance(0.5) ? widened(source, made) : made, get(descriptor)];
}

// Operands for a cast that may go either way.
function comparedPair(body, target, source) {
  const { random } = body;
  const other = () => descriptorValue(body, target.heap);
  if (!isSubtype(target.heap.ref, source) || random.chance(0.3))
    return [body.value(source), other()];
  const [object, own] = matchingPair(body, target, source);
  const either = () => select(descriptorType(target.heap).nullRef, own, other(), body.condition());
  return [object, random.chance(0.5) ? own : either()];
}

export function castReference(body, type) {
  const target = describedBelow(body, type);
  if (!target) return null;
  const source = body.world.supertype(target);
  if (target.nullable && body.random.chance(0.2)) {
    return castByDescriptor(target, nullOf(source.heap), descriptorValue(body, target.heap));
  }
  const pair = (body.risky() ? comparedPair : matchingPair)(body, target, source);
  return castByDescriptor(target, ...pair);
}

// The proposal lets the two types of any cast be unrelated.
const sourceFor = ({ random, world }, target) =>
  random.chance(0.75) ? world.supertype(target) : world.subtype(target.heap.top.nullRef);

export function refineOrFallBack(body, type) {
  const { random } = body;
  const target = describedBelow(body, type);
  if (!target) return null;
  const source = sourceFor(body, target);
  const done = new Label([], [type]);
  const failed = new Label([], [remainder(source, target)]);
  const isPlain = random.chance(0.2);
  const attempt = () => {
    const operands = isPlain ? [body.value(source)] : comparedPair(body, target, source);
    const name = isPlain ? "BR_ON_CAST" : "BR_ON_CAST_DESC_EQ";
    if (random.chance(0.5)) return branchOnCast(OP[name], done, operands, source, target);
    const check = branchOnCast(OP[`${name}_FAIL`], failed, operands, source, target);
    return block(failed, [check, branch(done)]);
  };
  const nodes = () => [
    body.scoped(attempt),
    consume(body, hole(failed.results[0])),
    body.value(type),
  ];
  return block(done, body.within(done, nodes));
}

// To an enclosing label, with whatever else that label takes.
export function branchOnDescriptor(body) {
  const label = body.target(({ carries }) => carries.at(-1)?.heap?.top === ANY);
  const last = label?.carries.at(-1);
  const onFailure = body.random.chance(0.5);
  const target = last && describedBelow(body, onFailure ? ANY.nullRef : last);
  if (!target) return null;
  const source = onFailure ? last : sourceFor(body, target);
  const others = label.carries.slice(0, -1);
  const operands = [...body.values(others), ...comparedPair(body, target, source)];
  const op = onFailure ? OP.BR_ON_CAST_DESC_EQ_FAIL : OP.BR_ON_CAST_DESC_EQ;
  const left = [...others, onFailure ? target : remainder(source, target)];
  return sequence(
    [],
    [branchOnCast(op, label, operands, source, target), ...consumeStack(body, left)],
  );
}

// Observes whether an object has a descriptor, and what is left of the object either way.
export function observeComparison(body) {
  const node = refineOrFallBack(body, ANY.nullRef);
  return node && observe(body, node);
}

// References to imports that are exact and that are not, beside functions of the type and of a subtype.
export function defineExactFunctions(world) {
  const { random, program } = world;
  const shape = { kind: "func", params: [I32], results: [], final: false };
  const above = new Heap({ ...shape, parent: FUNC });
  const below = new Heap({ ...shape, parent: above });
  program.groups.push([above], [below]);
  const targets = random.list(2, 5, () => {
    const signature = random.pick([above, above, below]);
    if (random.chance(0.6)) {
      const isExact = random.chance(0.6);
      program.functions.push({ ...shape, import: "log_i32", signature, isExact });
      return program.functions.at(-1);
    }
    const defined = declareFunction(world, shape, signature);
    defined.body = sequence([], [set(world.checksum, get(defined.locals[0]))]);
    return Object.assign(defined, { isExact: true });
  });
  const entry = declareFunction(world, { params: [I32], results: [] });
  const body = new Body(world, entry, { size: 0 });
  const reference = () => {
    const target = random.pick(targets);
    const node = functionReference(target);
    if (target.isExact) node.results = [target.signature.exact.ref];
    return random.chance(0.5) ? node : get(privateGlobal(world, node));
  };
  const statements = random.list(2, 5, (i) => {
    const chosen = select(above.ref, reference(), reference(), get(entry.locals[0]));
    const value = random.chance(0.5) ? chosen : reference();
    if (random.chance(0.5)) return effect(OP.CALL_REF, [i32(i), value], above);
    return observe(body, test(random.pick([above, below]).exact.ref, value));
  });
  entry.body = sequence([], [...statements, observe(body, get(world.checksum))]);
  exportEntity(world, "functions", entry);
}

// An allocation that nothing needs, in an initializer, whose descriptor may be null by its type.
export function defineDoubtfulInitializer(world) {
  const { random, program } = world;
  const struct = (fields) => new Heap({ kind: "struct", parent: STRUCT, fields });
  const [heap, descriptor] = [struct([]), struct([])];
  const holder = struct([{ type: heap.nullRef, mutable: false }]);
  heap.describeBy(descriptor);
  program.groups.push([heap, descriptor], [holder]);
  const isNull = program.mayTrap && random.chance(0.5);
  const value = isNull ? nullOf(descriptor.exact) : allocate(world, descriptor, null);
  const global = privateGlobal(world, value);
  Object.assign(global, { type: descriptor.exact.nullRef, mutable: false });
  const operand = random.chance(0.3) ? value : get(global); // A table cannot read the global.
  const made = allocate(world, heap, () => operand);
  const item = random.chance(0.5) ? made : new Node(OP.STRUCT_NEW, [holder.ref], [made], holder);
  const [type] = item.results;
  const entry = declareFunction(world, { params: [], results: [] });
  entry.body = sequence([], []);
  if (random.chance(0.3)) program.elements.push({ type, holds: type, items: [item] });
  else if (operand === value)
    program.tables.push({ type, address: I32, minimum: 1, initializer: item });
  else entry.body.operands.push(drop(get(privateGlobal(world, item))));
  if (random.chance(0.5)) exportEntity(world, "functions", entry);
}
