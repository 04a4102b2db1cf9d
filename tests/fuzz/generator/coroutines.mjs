// The types, tags, boxes and functions of a program that switches stacks: see continuations.mjs.
// All its linear continuations give the same results, the *answer*.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  block,
  branch,
  call,
  conditional,
  effect,
  functionReference,
  get,
  i32,
  isNull,
  nullOf,
  sequence,
  set,
  unary,
  zero,
} from "../program/tree.mjs";
import { ARRAY, FUNC, Heap, I32, STRUCT, continuationOf } from "../program/types.mjs";
import {
  bind,
  resume,
  resumption,
  start,
  suspend,
  suspension,
  variableBox,
} from "./continuations.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { mix } from "./variables.mjs";

function continuationType({ program, random }, params, results) {
  const signature = new Heap({ kind: "func", parent: FUNC, params, results });
  const type = continuationOf(signature);
  program.groups.push(...(random.chance(0.5) ? [[signature, type]] : [[signature], [type]]));
  return type;
}

// Its last parameter is the continuation that has switched to it.
function peerType({ program }, params, results) {
  const signature = new Heap({ kind: "func", parent: FUNC, params, results });
  const type = continuationOf(signature);
  params.push(type.nullRef);
  program.groups.push([signature, type]);
  return type;
}

function defineTag(world, params, results) {
  const tag = { params, results };
  world.program.tags.push(tag);
  return tag;
}

// A global, or a field or an element of an object in one.
function defineBox(world, type) {
  const kind = world.random.pick([null, "struct", "array"]);
  if (!kind) return variableBox(privateGlobal(world, nullOf(type)));
  const isArray = kind === "array";
  const fields = [{ type: type.nullRef, mutable: true }];
  const heap = new Heap({ kind, parent: isArray ? ARRAY : STRUCT, fields });
  world.program.groups.push([heap]);
  const op = (name) => OP[`${kind.toUpperCase()}_${name}`];
  const made = new Node(op("NEW_DEFAULT"), [heap.ref], isArray ? [i32(1)] : [], heap);
  const holder = Object.assign(privateGlobal(world, made), { mutable: false });
  const place = [get(holder), ...(isArray ? [i32(0)] : [])];
  return {
    type,
    read: () => new Node(op("GET"), [type.nullRef], place, heap, 0),
    write: (value) => effect(op("SET"), [...place, value], heap, 0),
  };
}

// A *request* is a tag to suspend with, and the type of the continuation that its handler gets.
export function defineCoroutines(world) {
  const { random, features, functions } = world;
  const most = features.has("MULTIVALUE") ? 2 : 0;
  const answer = world.resultTypes();
  const linear = (type) => {
    world.linearTypes.push(Object.assign(type, { isLinear: true }));
    return type;
  };
  const taking = (params) => linear(continuationType(world, params, answer));
  world.readyType = taking([]);
  const passed = (count) =>
    random.list(0, count, () =>
      random.chance(0.15) ? world.readyType.nullRef : world.valueType(),
    );

  world.requests = random.list(1, 3, () => {
    const thrown = random.pick(world.tags.filter(({ params }) => params.length <= most));
    if (thrown && random.chance(0.25)) return { tag: thrown, type: world.readyType };
    const tag = defineTag(world, passed(most), passed(most || 1));
    if (random.chance(0.15)) exportEntity(world, "tags", tag);
    return { tag, type: taking(tag.results) };
  });
  if (features.has("SWITCH")) {
    world.switchTag = defineTag(world, [], answer);
    world.peerType = linear(peerType(world, passed(most), answer));
  }
  world.boxes = world.linearTypes
    .filter(() => random.chance(0.7))
    .map((type) => defineBox(world, type));

  const coroutine = (shape, signature) =>
    Object.assign(declareFunction(world, shape, signature), {
      isCoroutine: true,
      duty: suspension,
    });
  world.starters = [...world.linearTypes].map((type) => {
    const { signature } = random.chance(0.6) ? type : taking([...passed(2), ...type.params]);
    return coroutine(signature, signature);
  });
  const callees = random.list(0, 3, () =>
    coroutine({ params: passed(3), results: random.chance(0.4) ? answer : world.resultTypes() }),
  );
  // Their own label can be the handler.
  const steppers = world.requests
    .filter(() => random.chance(0.4))
    .map(({ tag, type }) => {
      const shape = { params: [type.nullRef], results: [...tag.params, type.nullRef] };
      return Object.assign(declareFunction(world, shape), { duty: resumption });
    });
  const place = random.below(functions.findIndex((owner) => owner.isEntry) + 1);
  functions.splice(place, 0, ...callees, ...random.shuffled(world.starters), ...steppers);
  functions.at(-1).duty = resumption;
}

// Two stacks that take turns to read and write a global, a field and a word of memory. Neither calls
// anything but a function that only passes control, so only that tells of the other's writes.
export function defineRace(world) {
  const { random, memories, program } = world;
  const cell = new Heap({ kind: "struct", parent: STRUCT, fields: [{ type: I32, mutable: true }] });
  program.groups.push([cell]);
  const [first, later] = [[cell.ref], []].map((params) => continuationType(world, params, []));
  const tag = defineTag(world, [], []);
  const global = privateGlobal(world, i32(0));
  const addLocal = ({ locals }, type) => locals[locals.push({ type }) - 1];

  function turns(owner, object, passControl) {
    const sum = addLocal(owner, I32);
    const access = { memory: memories[0], alignment: 2, offset: 8 };
    const address = access.memory && zero(access.memory.address);
    const places = [
      [get(global), (value) => set(global, value)],
      [
        new Node(OP.STRUCT_GET, [I32], [object], cell, 0),
        (value) => effect(OP.STRUCT_SET, [object, value], cell, 0),
      ],
      address && [
        new Node(OP.I32_LOAD, [I32], [address], access),
        (value) => effect(OP.I32_STORE, [address, value], access),
      ],
    ].filter(Boolean);
    const nodes = random.list(6, 16, (i) => {
      const [read, write] = random.pick(places);
      return random.pick([
        () => write(random.chance(0.5) ? i32(i) : mix(get(sum), i32(i))),
        () => set(sum, mix(get(sum), read)),
        () => set(sum, mix(sequence([I32], [read, passControl()]), get(sum))),
        passControl,
      ])();
    });
    return { nodes, sum };
  }

  const pause = declareFunction(world, { params: [], results: [] });
  pause.body = sequence([], [suspend(tag, [])]);
  const other = declareFunction(world, first.signature, first.signature);
  const yieldControl = () => (random.chance(0.5) ? suspend(tag, []) : call(pause, []));
  other.body = sequence([], turns(other, get(other.locals[0]), yieldControl).nodes);

  const advance = (local, label) => [resume(later, [get(local)], [{ tag, label }]), nullOf(later)];
  const step = declareFunction(world, { params: [later.nullRef], results: [later.nullRef] });
  step.body = sequence(step.results, advance(step.locals[0], step.label));

  const entry = declareFunction(world, { params: [], results: [I32] });
  const [object, waiting] = [cell, later].map((heap) => addLocal(entry, heap.nullRef));
  const { nodes, sum } = turns(entry, get(object), () => {
    const label = new Label([], [later.nullRef]);
    const next = random.chance(0.5)
      ? call(step, [get(waiting)])
      : block(label, [...advance(waiting, label), branch(label)]);
    return conditional(
      new Label([], []),
      [unary("EQZ", isNull(get(waiting)))],
      [set(waiting, next)],
    );
  });
  const held = new Node(OP.REF_AS_NON_NULL, [cell.ref], [get(object)]);
  entry.body = sequence(
    [I32],
    [
      set(object, new Node(OP.STRUCT_NEW, [cell.ref], [i32(3)], cell)),
      set(waiting, bind(first, later, [held, start(first, functionReference(other))])),
      ...nodes,
      get(sum),
    ],
  );
  exportEntity(world, "functions", entry);
}
