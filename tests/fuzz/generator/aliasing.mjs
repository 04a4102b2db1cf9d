// Bursts of reads and writes of places that may overlap. No call comes between them, since a call
// would make an optimizer forget what it knows; the reads add up in a local that is observed last.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  arm,
  binary,
  block,
  constant,
  construct,
  effect,
  get,
  select,
  sequence,
  set,
} from "../program/tree.mjs";
import { I32, isFloat, unpacked } from "../program/types.mjs";
import { countedLoop, topTestedLoop } from "./loops.mjs";
import { masked } from "./memory.mjs";
import { allocate, readField } from "./objects.mjs";
import { digest, mix, observe } from "./variables.mjs";

// `try { first; throw perhaps; second } catch { }`, in whichever style the program has.
function interrupted(body, first, second, handler) {
  const tag = body.random.pick(body.world.tags);
  const raise = body.choose([], body.condition(), () => [
    effect(
      OP.THROW,
      tag.params.map((type) => body.leaf(type)),
      tag,
    ),
  ]);
  const guarded = arm(null, [first, raise, second]);
  const label = new Label([], []);
  if (!body.has("EXNREF"))
    return construct(OP.TRY, label, [], [guarded, arm(OP.CATCH_ALL, [handler])]);
  const attempt = construct(OP.TRY_TABLE, new Label([], []), [], [guarded]);
  attempt.second = [{ tag: null, withReference: false, label }];
  const done = new Label([], []);
  return block(done, [block(label, [attempt, effect(OP.BR, [], done)]), handler]);
}

function burst(body, prelude, read, write) {
  const { random } = body;
  const sum = body.temporary(I32);
  const add = () => set(sum, mix(get(sum), digest(body, read())));
  const step = () => (random.chance(0.55) ? write() : add());
  const compound = () => {
    const choice = random.below(14);
    if (choice === 0)
      return body.choose(
        [],
        body.condition(),
        () => [step()],
        () => [step()],
      );
    if (choice === 1) return body.scoped(() => body.statement());
    if (choice === 2 && body.trips() > 1)
      return sequence(
        [],
        countedLoop(body, 2, () => [step(), step()]),
      );
    if (choice === 4 && body.trips() > 1) return topTestedLoop(body, 3, step, () => [add(), step()]);
    if (choice === 3 && body.world.tags.length > 0)
      return interrupted(body, write(), step(), add());
    return step();
  };
  body.size -= 2;
  body.cost += 15 * body.repeats;
  return sequence(
    [],
    [...prelude, write(), ...random.list(2, 7, compound), add(), observe(body, get(sum))],
  );
}

// Accesses of any width, a few bytes apart, from one or two bases.
export function memoryBurst(body) {
  const { random, world } = body;
  const memory = random.pick(world.memories);
  if (!memory) return null;
  const type = memory.address;
  const bases = random.list(1, random.chance(0.3) ? 2 : 1, () => body.temporary(type));
  const start = body.risky() ? memory.bytes - random.between(4, 16) : random.pick([0, 8, 64]);
  const prelude = bases.map((base) =>
    set(
      base,
      random.chance(0.25)
        ? constant(type, start)
        : binary("ADD", masked(body, type, 4), constant(type, start)),
    ),
  );
  if (bases.length > 1 && random.chance(0.5)) {
    const addend = constant(type, random.pick(start === 0 ? [1, 4, 8] : [-8, -4, -1, 4]));
    prelude.push(set(bases[1], binary("ADD", get(bases[0]), addend)));
  }
  const offsets = random.list(2, 3, () => random.pick([0, 0, 1, 2, 3, 4, 4, 7, 8]));
  const types = [I32, world.numberType()];
  const access = (ops, ...operands) => {
    const op = random.pick(ops.filter((item) => item.shape === "ACCESS"));
    const place = { memory, alignment: 0, offset: random.pick(offsets) };
    return new Node(op, op.results, [get(random.pick(bases)), ...operands], place);
  };
  const read = (wanted = random.pick(types)) => access(world.loads.get(wanted));
  const write = () => {
    const wanted = random.pick(types);
    const value = isFloat(wanted) || random.chance(0.2) ? read(wanted) : body.leaf(wanted);
    return access(
      world.stores.flat().filter((op) => op.operands[1] === wanted),
      value,
    );
  };
  return burst(body, prelude, read, write);
}

// One field, through references that are equal only sometimes, and not all of one type.
export function objectBurst(body) {
  const { random, world } = body;
  const { heap, field } = random.pick(world.fields.filter((item) => item.field.mutable)) ?? {};
  if (!heap) return null;
  const index = heap.fields.indexOf(field);
  const wider =
    index < (heap.parent.fields?.length ?? 0) && random.chance(0.6) ? heap.parent : heap;
  const [first, second] = [heap, wider].map((item) => body.temporary(item.nullRef));
  const prelude = [
    set(
      first,
      random.chance(0.6) ? allocate(world, heap, (type) => body.leaf(type)) : body.value(heap.ref),
    ),
    set(
      second,
      select(
        wider.ref,
        new Node(OP.REF_AS_NON_NULL, [heap.ref], [get(first)]),
        body.leaf(wider.ref),
        body.condition(),
      ),
    ),
  ];
  const item = () => constant(I32, random.below(2));
  const through = (make) => () => {
    const local = random.pick([first, second]);
    return make(local.type.heap, get(local));
  };
  const read = through((owner, object) =>
    readField(body, owner, owner.fields[index], object, item()),
  );
  const write = through((owner, object) => {
    const value = body.leaf(unpacked(field.type));
    return owner.kind === "array"
      ? effect(OP.ARRAY_SET, [object, item(), value], owner)
      : effect(OP.STRUCT_SET, [object, value], owner, index);
  });
  return burst(body, prelude, read, write);
}

// Globals of one type, two of which may be the same import.
export function globalBurst(body) {
  const { random, world } = body;
  const isFree = (global) =>
    global.isWritten && !global.isWriteOnly && !global.onlyValue && !isFloat(global.type);
  const model = random.pick(world.globals.filter(isFree));
  if (!model) return null;
  const peers = world.globals.filter((global) => isFree(global) && global.holds === model.holds);
  return burst(
    body,
    [],
    () => get(random.pick(peers)),
    () => set(random.pick(peers), body.leaf(model.holds)),
  );
}
