// The state of generating one function body, and the two things to ask of it: `value` and
// `statement`. Both draw from the program's menus of productions.
//
// A production takes the body, and the wanted type if it makes a value. It returns a node, or null
// if it does not apply. Unless `risky()` says otherwise, what it makes must not trap.
//
// Programs terminate because every loop counts its trips, calls go to earlier functions or spend
// from a global supply of fuel, and `cost` bounds the product of both.
import { OP } from "../program/instructions.mjs";
import { Label, Node, cast, conditional, get, sequence, set } from "../program/tree.mjs";
import { I32, isDefaultable, isSubtype } from "../program/types.mjs";
import { arbitraryConstant } from "./constants.mjs";
import { plainReference } from "./references.mjs";

const MAX_COST = 2500; // Roughly the productions that one call may execute.
const MAX_REPEATS = 40;

export class Body {
  variables = []; // The locals that any code may read.
  initialized = []; // The non-nullable locals that validation knows to be set.
  labels = [];
  pointers = []; // Locals that hold an address inside the window of their memory.
  boxes = []; // Locals that hold a continuation or null: see continuations.mjs.
  memos = new Map(); // What was made before, by type or topic, to repeat.
  checksum = null;
  depth = 0;
  handlers = 0; // How many enclosing constructs may catch an exception.
  repeats = 1; // How often the current code may run in one call.
  cost = 0;
  ties = 0; // Counts uses of what is only valid here: labels and non-nullable locals.

  // A pure function writes nothing but its locals, and calls no import. One with a `checksum`, a
  // local or a global, mixes into it what others would log.
  constructor(world, owner, { size, isPure = false, mayThrow = false, risk = world.risk }) {
    Object.assign(this, { world, owner, size, isPure, mayThrow, risk, random: world.random });
    this.menus = isPure ? world.pureMenus : world.menus;
    this.labels.push(owner.label);
  }

  has(feature) {
    return this.world.features.has(feature);
  }

  // Whether to leave out a guard against a trap.
  risky() {
    return this.random.chance(this.risk);
  }

  // A local that only its creator touches. It `holds` values of a subtype of its declared type.
  temporary(type, holds = type) {
    const local = { type, holds, mutable: false, isGlobal: false };
    this.owner.locals.push(local);
    return local;
  }

  // Lets other code read the local, and perhaps write it.
  publish(local, mutable = true) {
    local.mutable = mutable;
    this.variables.push(local);
    return local;
  }

  retract(local) {
    this.variables.splice(this.variables.indexOf(local), 1);
  }

  isReadable(local) {
    return isDefaultable(local.type) || this.initialized.includes(local);
  }

  // Reads a local or global as `type`, which its declared type need not be known to fit.
  read(variable, type = variable.type) {
    if (!variable.isGlobal && !isDefaultable(variable.holds)) this.ties++;
    const value = get(variable);
    if (isSubtype(variable.type, type)) return value;
    const nonNull = variable.type.heap.ref;
    if (isSubtype(nonNull, type) && !variable.holds.nullable) {
      return new Node(OP.REF_AS_NON_NULL, [nonNull], [value]);
    }
    return cast(variable.holds, value);
  }

  // These three return undefined if there is none.
  readableLocal(type) {
    return this.random.pickRecent(
      this.variables.filter((local) => isSubtype(local.holds, type) && this.isReadable(local)),
    );
  }

  writableLocal(type) {
    return this.random.pickRecent(
      this.variables.filter((local) => local.mutable && isSubtype(type, local.holds)),
    );
  }

  anyReadableLocal() {
    return this.random.pickRecent(this.variables.filter((local) => this.isReadable(local)));
  }

  // Use the result only as a statement, since later statements may rely on it.
  assign(local, value) {
    if (!this.isReadable(local)) this.initialized.push(local);
    return set(local, value);
  }

  // Runs `make`, and then forgets which locals it initialised.
  scoped(make) {
    const count = this.initialized.length;
    const result = make();
    this.initialized.length = count;
    return result;
  }

  within(label, make) {
    this.labels.push(label);
    const result = this.scoped(make);
    this.labels.pop();
    return result;
  }

  // A label to branch to, or undefined. Only `br_if` can honour a label's permit.
  target(accepts, honoursPermit = false) {
    const label = this.random.pickRecent(
      this.labels.filter((label) => (honoursPermit || !label.permit) && accepts(label)),
    );
    if (label) this.ties++;
    return label;
  }

  // `if (condition) consequent else alternative`, from functions that make the arms' nodes.
  choose(results, condition, consequent, alternative = null) {
    const label = new Label([], results);
    return conditional(
      label,
      [condition],
      this.within(label, consequent),
      alternative && this.within(label, alternative),
    );
  }

  // How many trips a new loop may make; below 2 there is no room for one.
  trips() {
    if (this.cost > MAX_COST) return 0;
    return Math.min(this.random.between(2, 7), Math.floor(MAX_REPEATS / this.repeats));
  }

  repeating(trips, make) {
    this.repeats *= trips;
    const result = make();
    this.repeats /= trips;
    return result;
  }

  // Accounts for running something of this cost here, unless it is too much.
  afford(cost) {
    if (this.cost + cost * this.repeats > MAX_COST) return false;
    this.cost += cost * this.repeats;
    return true;
  }

  // Keeps what `make` returns for `recall`, if it is small and would be valid anywhere.
  remember(topic, make) {
    const { ties, cost, size } = this;
    const node = make();
    if (node && this.ties === ties && size - this.size < 6) {
      if (!this.memos.has(topic)) this.memos.set(topic, []);
      this.memos.get(topic).push({ node, cost: (this.cost - cost) / this.repeats });
    }
    return node;
  }

  recall(topic) {
    const memo = this.random.pickRecent(this.memos.get(topic) ?? []);
    return memo && this.afford(memo.cost) ? memo.node : null;
  }

  produce(menu, type) {
    this.size--;
    this.depth++;
    this.cost += this.repeats;
    let node = null;
    for (let attempt = 0; !node && attempt < 6; attempt++)
      node = menu.draw(this.random)(this, type);
    this.depth--;
    return node;
  }

  leaf(type) {
    const { random, world } = this;
    const local = random.chance(type.heap ? 0.85 : 0.7) && this.readableLocal(type);
    if (local) return this.read(local, type);
    const global =
      random.chance(0.3) &&
      random.pick(world.globals.filter((item) => !item.isWriteOnly && isSubtype(item.holds, type)));
    if (global) return this.read(global, type);
    return type.heap
      ? plainReference(world, type, (field) => this.leaf(field))
      : arbitraryConstant(world, type);
  }

  // A value of `type` or of a subtype.
  value(type) {
    if (this.size <= 0 || this.random.chance(this.world.leafiness + this.depth * 0.06)) {
      return this.leaf(type);
    }
    const menu = type.heap ? this.menus.references : this.menus.numbers;
    return (
      this.scoped(() => this.remember(type, () => this.produce(menu, type))) ?? this.leaf(type)
    );
  }

  // Nodes that together leave `types`.
  values(types) {
    if (types.length > 1 && this.size > 0 && this.has("MULTIVALUE") && this.random.chance(0.25)) {
      const node = this.scoped(() => this.produce(this.menus.tuples, types));
      if (node) return [node];
    }
    return types.map((type) => this.value(type));
  }

  // An i32 that is zero about half of the time.
  condition() {
    return this.scoped(() => this.produce(this.menus.conditions, I32)) ?? this.leaf(I32);
  }

  statement() {
    return this.produce(this.menus.statements, null) ?? sequence([], []);
  }

  statements(most = 3) {
    if (this.size <= 0 || this.depth > 8) most = this.size > -8 && this.depth < 12 ? 1 : 0;
    return this.random.list(most > 1 ? 1 : 0, most, () => this.statement());
  }
}
