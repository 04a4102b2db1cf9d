// Calls in loops: of helpers that have cold paths, and through a table by the class of an object.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  binary,
  block,
  branchIf,
  call,
  cast,
  effect,
  functionReference,
  get,
  hole,
  i32,
  nullOf,
  select,
  sequence,
  set,
  unary,
} from "../program/tree.mjs";
import { FUNC, Heap, I32, STRUCT } from "../program/types.mjs";
import { Body } from "./body.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { countedLoop } from "./loops.mjs";
import { store } from "./memory.mjs";
import { mix, observe } from "./variables.mjs";

// An export that runs the statements of `turn` in a loop, which may end early, and then shows the
// sum that they keep.
function defineLoop(world, prepare, turn) {
  const { random } = world;
  const entry = declareFunction(world, { params: [I32], results: [] });
  const body = new Body(world, entry, { size: 4, mayThrow: true });
  const sum = body.publish(body.temporary(I32), false);
  const done = new Label([], []);
  const leave = () => branchIf(done, [], unary("EQZ", binary("AND", get(sum), i32(7))));
  const before = prepare(body, get(entry.locals[0]));
  const loop = countedLoop(body, random.between(2, 6), () =>
    random
      .list(1, 3, () => [
        ...turn(body, sum),
        ...(random.chance(0.2) ? [leave()] : []),
        ...(random.chance(0.2) ? [body.statement()] : []),
      ])
      .flat(),
  );
  entry.body = sequence([], [...before, block(done, loop), observe(body, get(sum))]);
  exportEntity(world, "functions", entry);
}

// Its cold paths come before and after its effects. They fail, or initialize on first use.
function defineHelper(world) {
  const { random, features } = world;
  const results = random.list(0, features.has("MULTIVALUE") ? 2 : 1, () => I32);
  const helper = declareFunction(world, { params: [I32], results });
  const body = new Body(world, helper, { size: 4, mayThrow: true });
  const argument = body.publish(helper.locals[0]);
  const [count, cache] = random.list(2, 2, () => privateGlobal(world, i32(0)));
  const report = () => random.list(2, 6, () => observe(body, mix(get(count), get(argument))));
  const isRare = () => unary("EQZ", binary("AND", get(random.pick([argument, count])), i32(15)));
  const steps = [
    () => set(argument, mix(get(argument), get(count))),
    () => set(count, binary("ADD", get(count), i32(1))),
    () => store(body) ?? body.statement(),
    () => body.choose([], unary("EQZ", get(cache)), () => [...report(), set(cache, get(argument))]),
    () =>
      body.choose([], isRare(), () => [
        ...report(),
        call(world.throwImport, [i32(1)]),
        effect(OP.UNREACHABLE),
      ]),
  ];
  helper.body = sequence(results, [
    ...random.list(1, 4, () => random.pick(steps)()),
    ...results.map(() => mix(get(argument), get(random.pick([count, cache])))),
  ]);
  return helper;
}

export function defineCheckedCalls(world) {
  const helpers = world.random.list(1, 2, () => defineHelper(world));
  defineLoop(
    world,
    (body, choice) => [set(body.variables[0], choice)],
    (body, sum) => {
      const helper = world.random.pick(helpers);
      const add = () => set(sum, binary("ADD", hole(I32), get(sum)));
      return [call(helper, [mix(get(sum), i32(1))]), ...helper.results.map(add)];
    },
  );
}

// The first field of an object is its class's number, and its method is that far into a table.
export function defineNumberedClasses(world) {
  const { random, program } = world;
  const fields = [
    { type: I32, mutable: random.chance(0.1) },
    { type: I32, mutable: true },
  ];
  const root = new Heap({ kind: "struct", parent: STRUCT, final: false, fields });
  const classes = random.list(2, 3, () => new Heap({ kind: "struct", parent: root, fields }));
  const shape = { params: [root.nullRef], results: [I32] };
  const signature = new Heap({ kind: "func", parent: FUNC, ...shape });
  program.groups.push([root, ...classes, signature]);

  const read = (heap, index, object) => new Node(OP.STRUCT_GET, [I32], [object], heap, index);
  const methods = classes.map((heap, number) => {
    const method = declareFunction(world, shape, signature);
    const self = cast(heap.ref, get(method.locals[0]));
    const update = effect(OP.STRUCT_SET, [self, mix(read(heap, 1, self), i32(number))], heap, 1);
    method.body = sequence([I32], [update, read(heap, 1, self)]);
    return functionReference(method);
  });
  const start = random.below(3);
  const table = { type: FUNC.nullRef, address: I32, minimum: start + methods.length, maximum: 0 };

  const make = (number) =>
    new Node(OP.STRUCT_NEW, [classes[number].ref], [i32(number), i32(1)], classes[number]);
  const holder = privateGlobal(world, nullOf(root));
  let self;
  defineLoop(
    world,
    (body, choice) => {
      self = body.temporary(root.nullRef);
      const other = body.risky() ? nullOf(root) : make(random.below(classes.length));
      return [set(holder, select(root.nullRef, make(0), other, choice)), set(self, get(holder))];
    },
    (body, sum) => {
      const slot = binary("ADD", read(root, 0, get(self)), i32(start));
      const result = new Node(OP.CALL_INDIRECT, [I32], [get(self), slot], signature, table);
      const change = random.chance(0.2) ? [set(self, make(1))] : [];
      return [set(sum, mix(get(sum), result)), ...change];
    },
  );
  // A new list, so that random statements never pick this table.
  program.tables = [...program.tables, table];
  program.elements.push({ table, offset: i32(start), type: null, holds: FUNC.ref, items: methods });
}
