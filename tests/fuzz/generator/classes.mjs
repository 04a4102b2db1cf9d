// A class hierarchy as compilers emit one: vtables and descriptors in immutable globals, methods
// that cast their receiver, constructors, and singletons behind run-once guards.
//
// Its types are not among the world's, so only the code made here touches their fields, and many of
// those are never read, never written or always the same. With custom descriptors, a vtable is
// mostly the descriptor of its objects, and may hold their prototype.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  binary,
  block,
  branchIf,
  call,
  cast,
  conditional,
  drop,
  effect,
  externalize,
  functionReference,
  get,
  hole,
  i32,
  isNull,
  nullOf,
  select,
  sequence,
  set,
  tee,
  test,
} from "../program/tree.mjs";
import { EXTERN, FUNC, Heap, I32, STRUCT, isSubheap, unpacked } from "../program/types.mjs";
import { Body } from "./body.mjs";
import { castByDescriptor, descriptorOf } from "./descriptors.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { countedLoop } from "./loops.mjs";
import { readField } from "./objects.mjs";
import { branchOnCast } from "./references.mjs";
import { observe } from "./variables.mjs";

const construct = (heap, operands) => new Node(OP.STRUCT_NEW, [heap.ref], operands, heap);
const member = (heap, index, object) =>
  new Node(OP.STRUCT_GET, [heap.fields[index].type], [object], heap, index);
const same = (a, b) => new Node(OP.REF_EQ, [I32], [a, b]);

// The vtable, or else a number, and the class's information come first in every object.
const HEADER = 2;

function instantiate({ heap, vtable }, information, fields) {
  if (!heap.descriptor) return construct(heap, [get(vtable), get(information), ...fields]);
  const operands = [i32(heap.fields.length), get(information), ...fields, get(vtable)];
  return new Node(OP.STRUCT_NEW_DESC, [heap.ref], operands, heap);
}

const vtableOf = (heap, object) =>
  heap.descriptor ? descriptorOf(heap, object) : member(heap, 0, object);

class Hierarchy {
  classes = [];
  slots = []; // Each `{owner, index, signature}`. A method calls only through earlier slots.
  group = [];

  constructor(world) {
    Object.assign(this, { world, random: world.random });
    this.isDescribed = world.features.has("CUSTOM_DESCRIPTORS") && this.random.chance(0.85);
    this.leaf = this.struct(STRUCT, [{ type: I32, mutable: this.random.chance(0.2) }]);
    this.descriptor = this.struct(STRUCT, [
      { type: I32, mutable: false },
      { type: this.leaf.ref, mutable: false },
    ]);
    this.random.list(2, 5, () => this.declareClass(this.random.pick(this.classes)));
    world.program.groups.push(this.group);
  }

  get root() {
    return this.classes[0];
  }

  struct(parent, fields) {
    this.group.push(new Heap({ kind: "struct", parent, final: false, fields }));
    return this.group.at(-1);
  }

  constant(initializer) {
    return Object.assign(privateGlobal(this.world, initializer), { mutable: false });
  }

  signature() {
    const { random, world } = this;
    const shared = random.chance(0.3) && random.pick(this.slots);
    if (shared) return shared.signature;
    const params = [this.root.heap.nullRef, ...random.list(0, 3, () => world.valueType())];
    const results = random.chance(0.2) ? [this.root.heap.nullRef] : world.resultTypes();
    this.group.push(new Heap({ kind: "func", parent: FUNC, params, results }));
    return this.group.at(-1);
  }

  // A field may have one value wherever it is written, or hold another object of the hierarchy.
  field() {
    const { random, world } = this;
    if (random.chance(0.2)) return { type: this.root.heap.nullRef, mutable: true };
    const field = world.field();
    const only = random.chance(0.3) && world.initializer(unpacked(field.type));
    return { ...field, only, isRead: random.chance(0.7), isWritten: random.chance(0.5) };
  }

  // What a vtable has before its methods. Only an immutable first field is a prototype.
  preamble() {
    const { random } = this;
    const field = () => ({
      type: random.pick([EXTERN.nullRef, EXTERN.nullRef, I32]),
      mutable: random.chance(0.15),
    });
    return this.isDescribed ? random.list(0, 2, field) : [];
  }

  prototype() {
    const global = { isGlobal: true, type: EXTERN.nullRef, mutable: false };
    this.world.program.globals.push(
      Object.assign(global, { import: `prototype${this.random.below(4)}` }),
    );
    return get(global);
  }

  declareClass(parent) {
    const { random } = this;
    const table = this.struct(parent?.table ?? STRUCT, [
      ...(parent?.table.fields ?? this.preamble()),
    ]);
    const heap = this.struct(parent?.heap ?? STRUCT, [
      { type: this.isDescribed ? I32 : table.ref, mutable: false },
      { type: this.descriptor.ref, mutable: false },
      ...(parent?.heap.fields.slice(HEADER) ?? []),
    ]);
    if (this.isDescribed) {
      heap.describeBy(table);
      this.group.splice(-2, 2, heap, table);
    }
    const owner = { heap, table, parent };
    this.classes.push(owner);
    heap.fields.push(...random.list(0, 3, () => this.field()));
    random.list(parent ? 0 : 1, 2, () => {
      const signature = this.signature();
      this.slots.push({ owner, index: table.fields.length, signature });
      table.fields.push({ type: random.pick([signature.ref, signature.nullRef]), mutable: false });
    });
  }

  below(owner) {
    return this.classes.filter(({ heap }) => isSubheap(heap, owner.heap));
  }

  above(owner) {
    return this.classes.filter(({ heap }) => isSubheap(owner.heap, heap));
  }

  // Code

  body(owner) {
    const body = new Body(this.world, owner, { size: this.random.between(0, 6) });
    for (const local of owner.locals) {
      body.initialized.push(local);
      const isOurs = this.group.includes(local.type.heap);
      if (!isOurs && this.random.chance(0.6)) body.publish(local);
    }
    return body;
  }

  // `object` is an object of the hierarchy that the code has at hand, if any.
  value(body, type, object = null) {
    if (type !== this.root.heap.nullRef) return body.value(type);
    return object && this.random.chance(0.8) ? object : nullOf(type.heap);
  }

  fieldValue(body, field, object) {
    return field.only || this.value(body, unpacked(field.type), object);
  }

  observe(body, value) {
    if (!this.group.includes(value.results[0].heap)) return observe(body, value);
    const { random, isDescribed } = this;
    if (isDescribed && random.chance(0.2)) return observe(body, externalize(value));
    const { heap } = random.pick(this.classes);
    const guess = isDescribed && random.chance(0.4) ? heap.exact : heap;
    return observe(body, random.chance(0.3) ? isNull(value) : test(guess.ref, value));
  }

  // A test of the class by its vtable, and then a statement on an object that has passed.
  checkVtable(body, owner, object, limit) {
    const { random } = this;
    const guess = random.pick(this.below(owner).filter(({ vtable }) => vtable));
    if (!this.isDescribed || !guess) return null;
    const target = random.pick([guess.heap, guess.heap.exact]).ref;
    const operands = [object, get(guess.vtable)];
    const use = (passed) => this.statement(body, guess, passed, limit);
    if (random.chance(0.5)) {
      const matches = same(descriptorOf(owner.heap, object), get(guess.vtable));
      return body.choose([], matches, () => [use(castByDescriptor(target, ...operands))]);
    }
    const source = this.root.heap.nullRef;
    const [failed, passed] = [new Label([], [source]), body.temporary(target.heap.nullRef)];
    const check = branchOnCast(OP.BR_ON_CAST_DESC_EQ_FAIL, failed, operands, source, target);
    return drop(block(failed, [set(passed, check), body.scoped(() => use(get(passed))), object]));
  }

  virtualCall(body, owner, object, limit) {
    const { random } = this;
    const slot = random.pick(
      this.slots.slice(0, limit).filter((item) => isSubheap(owner.heap, item.owner.heap)),
    );
    if (!slot) return null;
    const { params, results } = slot.signature;
    const through = random.chance(0.5) ? slot.owner : owner;
    const operands = [
      object,
      ...params.slice(1).map((type) => body.value(type)),
      member(through.table, slot.index, vtableOf(through.heap, object)),
    ];
    const use = (type) => (random.chance(0.5) ? drop(hole(type)) : this.observe(body, hole(type)));
    return sequence(
      [],
      [new Node(OP.CALL_REF, results, operands, slot.signature), ...results.toReversed().map(use)],
    );
  }

  // `object` has the class `owner`, and is not null.
  statement(body, owner, object, limit) {
    const { random } = this;
    const { heap } = random.pick(this.above(owner));
    const field = random.pick(heap.fields.slice(HEADER));
    const descriptor = member(heap, 1, object);
    const leaf = member(this.descriptor, 1, descriptor);
    const other = random.pick(this.descriptors);
    const choices = [
      () => this.checkVtable(body, owner, object, limit),
      () =>
        this.isDescribed &&
        call(
          this.world.logs.find((log) => log.import === "log_extern"),
          [externalize(object)],
        ),
      () => this.virtualCall(body, owner, object, limit),
      () => this.virtualCall(body, owner, object, limit),
      () =>
        field && field.isRead !== false && this.observe(body, readField(body, heap, field, object)),
      () => field && drop(readField(body, heap, field, object)),
      () =>
        field?.mutable &&
        field.isWritten !== false &&
        effect(
          OP.STRUCT_SET,
          [object, this.fieldValue(body, field, object)],
          heap,
          heap.fields.indexOf(field),
        ),
      () =>
        random.pick([
          () => observe(body, member(this.leaf, 0, member(this.descriptor, 1, get(other)))),
          () => observe(body, member(this.descriptor, 0, descriptor)),
          () => observe(body, member(this.leaf, 0, leaf)),
          () => observe(body, same(descriptor, get(other))),
          () => observe(body, same(leaf, member(this.descriptor, 1, get(other)))),
          () => this.leaf.fields[0].mutable && effect(OP.STRUCT_SET, [leaf, i32(9)], this.leaf, 0),
        ])(),
      () => {
        const guess = random.pick(this.below(owner));
        return body.choose([], test(guess.heap.ref, object), () => [
          this.statement(body, guess, cast(guess.heap.ref, object), limit),
        ]);
      },
    ];
    return random.pick(choices)() || sequence([], []);
  }

  // Definitions

  defineMethod(owner, slot) {
    const { signature } = slot;
    const method = declareFunction(this.world, signature, signature);
    const body = this.body(method);
    const self = body.temporary(owner.heap.nullRef);
    method.body = sequence(signature.results, [
      set(self, cast(self.type, get(method.locals[0]))),
      ...this.random.list(0, 3, () =>
        this.statement(body, owner, get(self), this.slots.indexOf(slot)),
      ),
      ...signature.results.map((type) => this.value(body, type, get(self))),
    ]);
    return method;
  }

  defineTable(owner) {
    const { random } = this;
    const { table } = owner;
    owner.methods = this.slots
      .filter((slot) => isSubheap(owner.heap, slot.owner.heap))
      .map(
        (slot, i) =>
          (random.chance(0.5) && owner.parent?.methods[i]) || this.defineMethod(owner, slot),
      );
    const preamble = table.fields
      .slice(0, -owner.methods.length)
      .map(({ type }) => (type === I32 ? i32(random.below(2)) : this.prototype()));
    owner.vtable = this.constant(
      construct(table, [...preamble, ...owner.methods.map(functionReference)]),
    );
    if (this.isDescribed)
      owner.vtable.type = random.chance(0.85) ? table.exact.ref : table.exact.nullRef;
  }

  // Some store their arguments after the allocation.
  defineConstructor(owner, descriptor) {
    const { random } = this;
    const { heap } = Object.assign(owner, { descriptor });
    const fields = heap.fields.slice(HEADER);
    const result = random.pick(this.above(owner)).heap.nullRef;
    const params = fields.map((field) => unpacked(field.type));
    owner.create = declareFunction(this.world, { params, results: [result] });
    const body = this.body(owner.create);
    const self = body.temporary(heap.nullRef);
    const given = fields.map((_, i) => get(owner.create.locals[i]));
    const stores = fields.flatMap((field, i) =>
      field.mutable && random.chance(0.3)
        ? [effect(OP.STRUCT_SET, [get(self), given[i]], heap, HEADER + i)]
        : [],
    );
    const object = instantiate(owner, descriptor, given);
    owner.create.body = sequence([result], [set(self, object), ...stores, get(self)]);
  }

  instance(body, owner) {
    const { random } = this;
    const chosen = random.pick(this.below(owner));
    const { heap, create, descriptor } = chosen;
    const values = heap.fields.slice(HEADER).map((field) => this.fieldValue(body, field));
    if (random.chance(0.4)) return cast(owner.heap.nullRef, call(create, values));
    const second = random.chance(0.97) ? descriptor : random.pick(this.descriptors);
    return instantiate(chosen, second, values);
  }

  // The statements that make sure of a lazily initialized object, and the read of it.
  singleton(caller, owner) {
    const { world, random } = this;
    const holder = privateGlobal(world, nullOf(random.pick(this.above(owner)).heap));
    const flag = privateGlobal(world, i32(0));
    const initialize = declareFunction(world, { params: [], results: [] });
    const body = this.body(initialize);
    const object = cast(owner.heap.nullRef, get(holder));
    initialize.body = sequence(
      [],
      [
        branchIf(initialize.label, [], get(flag)),
        set(flag, i32(1)),
        set(holder, this.instance(body, owner)),
        ...random.list(0, 2, () => this.statement(body, owner, object, this.slots.length)),
      ],
    );
    const calls = random.list(1, 2, () => call(initialize, []));
    // An export may be entered again while the initializer runs. No branch may bring a null here.
    const read = conditional(
      new Label([], object.results),
      [isNull(get(holder))],
      caller.scoped(() => [this.instance(caller, owner)]),
      [object],
    );
    return sequence(object.results, [...calls, read]);
  }

  defineEntry() {
    const { world, random } = this;
    const entry = declareFunction(world, { params: [I32], results: [] });
    const body = this.body(entry);
    const statements = random.list(1, 6, () => {
      const owner = random.pick(this.classes);
      const self = body.temporary(owner.heap.nullRef);
      const make = () => this.instance(body, owner);
      const object = random.pick([
        make,
        () => select(self.type, make(), make(), get(entry.locals[0])),
        () => this.singleton(body, owner),
        () => (body.risky() ? nullOf(owner.heap) : make()),
      ])();
      const uses = () =>
        random.list(1, 6, () => this.statement(body, owner, get(self), this.slots.length));
      return [drop(tee(self, object)), ...(random.chance(0.3) ? countedLoop(body, 2, uses) : uses())];
    });
    statements.push(this.visit(body, get(entry.locals[0])), this.callWithoutEffects(body));
    entry.body = sequence([], statements.flat());
    exportEntity(world, "functions", entry);
    return entry;
  }

  // One of two visitors gets an object that suits it. Only their casts rule out the decoy.
  visit(body, choice) {
    const { world, random } = this;
    if (random.chance(0.5)) return [];
    const self = body.temporary(this.root.heap.nullRef);
    const shape = { params: [self.type], results: [] };
    const signature = new Heap({ kind: "func", parent: FUNC, ...shape });
    world.program.groups.push([signature]);
    const owners = random.list(2, 2, () => random.pick(this.classes));
    const visitors = owners.map(({ heap }) => {
      const visitor = declareFunction(world, shape, signature);
      const object = get(visitor.locals[0]);
      const check = cast(random.pick([heap.ref, heap.nullRef]), object);
      visitor.body = sequence([], [drop(random.chance(0.8) ? check : object)]);
      return functionReference(visitor);
    });
    const suited = select(self.type, ...owners.map((owner) => this.instance(body, owner)), choice);
    const decoy = random.chance(0.5) ? nullOf(this.root.heap) : this.instance(body, this.root);
    const operands = [get(self), select(signature.ref, ...visitors, choice)];
    const probes = () => random.list(0, 2, () => this.observe(body, get(self)));
    return [
      set(self, select(self.type, suited, decoy, binary("OR", choice, i32(1)))),
      ...probes(),
      new Node(OP.CALL_REF, [], operands, signature),
      ...probes(),
    ];
  }

  callWithoutEffects(body) {
    const { world, random } = this;
    if (random.chance(0.8)) return [];
    const shape = { params: [I32, I32], results: [I32] };
    const signature = new Heap({ kind: "func", parent: FUNC, ...shape });
    const target = declareFunction(world, shape, signature);
    target.body = sequence([I32], [get(random.pick(target.locals))]);
    const intrinsic = {
      module: "binaryen-intrinsics",
      import: "call.without.effects",
      params: [I32, I32, FUNC.nullRef],
      results: [I32],
    };
    world.program.groups.push([signature]);
    world.program.functions.push(intrinsic);
    const result = call(intrinsic, [body.value(I32), i32(5), functionReference(target)]);
    return [random.chance(0.3) ? drop(result) : observe(body, result)];
  }
}

export function defineClasses(world) {
  const { random } = world;
  const hierarchy = new Hierarchy(world);
  const { classes, descriptor, leaf } = hierarchy;
  const number = () => i32(random.chance(0.8) ? 1e9 : random.below(2));
  hierarchy.descriptors = classes.map(() =>
    hierarchy.constant(construct(descriptor, [number(), construct(leaf, [number()])])),
  );
  classes.forEach((owner) => hierarchy.defineTable(owner));
  classes.forEach((owner, i) => hierarchy.defineConstructor(owner, hierarchy.descriptors[i]));
  const entry = hierarchy.defineEntry();
  // Other code lets `anyref`s out, and so makes the identity of every object visible.
  if (random.chance(0.3)) {
    world.program.exports = world.program.exports.filter(
      ({ kind, entity }) => kind !== "functions" || entity === entry || entity.isStartUp,
    );
  }
}
