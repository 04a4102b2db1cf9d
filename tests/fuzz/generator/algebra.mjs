// Integer expressions and conditions close to what a peephole rule matches: few variables, used
// more than once, and constants that are related to each other.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  apply,
  binary,
  block,
  call,
  constant,
  effect,
  get,
  i32,
  select,
  sequence,
  set,
  unary,
} from "../program/tree.mjs";
import { F32, F64, I32, I64, isInteger } from "../program/types.mjs";
import { arbitraryConstant, integerBits, shiftCount } from "./constants.mjs";
import { countedLoop } from "./loops.mjs";
import { floatIdentity, safeDivisor } from "./numbers.mjs";
import { observe } from "./variables.mjs";

const ARITHMETIC = ["ADD", "ADD", "SUB", "SUB", "MUL", "AND", "AND", "OR", "XOR"];
const SHIFTS = ["SHL", "SHL", "SHR_S", "SHR_U", "SHR_U", "ROTL", "ROTR"];
const DIVISIONS = ["DIV_S", "DIV_U", "REM_S", "REM_U"];
const ORDERS = [
  "EQ",
  "NE",
  "EQ",
  "NE",
  "LT_S",
  "LT_U",
  "GT_S",
  "GT_U",
  "LE_S",
  "LE_U",
  "GE_S",
  "GE_U",
];
const FLOAT_ORDERS = ["EQ", "NE", "LT", "GT", "LE", "GE"];

const ordersOf = (type) => (isInteger(type) ? ORDERS : FLOAT_ORDERS);

class Algebra {
  // `makeAtom(type)` gives an operand; each is made once and then repeated.
  constructor(body, makeAtom) {
    Object.assign(this, { body, makeAtom, random: body.random });
    this.terms = new Map([
      [I32, []],
      [I64, []],
    ]);
    this.lastBits = integerBits(body.world);
    this.lastCount = shiftCount(body.world);
  }

  constant(type) {
    const { random, lastBits: last, lastCount } = this;
    const count = BigInt.asUintN(type === I32 ? 5 : 6, lastCount);
    const bits = random.chance(0.55)
      ? integerBits(this.body.world)
      : random.pick([
          last,
          last,
          ~last,
          -last,
          last + 1n,
          last - 1n,
          (1n << count) - 1n,
          -1n << count,
          0xffn,
          0xffffn,
          0xffffffffn,
          0n,
          0n,
          1n,
          -1n,
        ]);
    this.lastBits = bits;
    return constant(type, bits);
  }

  count(type) {
    const { random, lastCount: last } = this;
    const width = type === I32 ? 32n : 64n;
    if (random.chance(0.15)) {
      const mask = constant(type, random.pick([width - 1n, width - 2n, 31n, 63n, 15n, 255n]));
      const masked = binary("AND", this.term(type, 0), mask);
      return random.chance(0.3) ? binary("SUB", constant(type, width), masked) : masked;
    }
    this.lastCount = random.pick([last, last, width - last, shiftCount(this.body.world)]);
    return constant(type, this.lastCount);
  }

  second(type, depth) {
    return this.random.chance(0.55) ? this.constant(type) : this.term(type, depth);
  }

  pair(operator, type, depth) {
    const [a, b] = [this.term(type, depth), this.second(type, depth)];
    return this.random.chance(0.8) ? binary(operator, a, b) : binary(operator, b, a);
  }

  // f(x) op f(y), for one f.
  alike(operator, type) {
    const model = this.compound(type, 0);
    const [first, ...others] = model.operands;
    const other =
      this.random.chance(0.8) && !model.op.traits.has("TRAPS")
        ? new Node(
            model.op,
            model.results,
            [this.term(first.results[0], 0), ...others],
            model.first,
          )
        : this.constant(type);
    return binary(operator, model, other);
  }

  // (x op a) op b, where the two operators are the same or of one family.
  chain(type) {
    const { random } = this;
    const family = random.pick([ARITHMETIC, SHIFTS, SHIFTS]);
    const operand = () => (family === SHIFTS ? this.count(type) : this.constant(type));
    const inner = random.pick(family);
    const outer = random.chance(0.5) ? inner : random.pick(family);
    return binary(outer, binary(inner, this.term(type, 0), operand()), operand());
  }

  boolean(depth) {
    const { random } = this;
    const type = random.chance(0.7) ? I32 : I64;
    if (depth > 0 && random.chance(0.15)) {
      const first = this.boolean(depth - 1);
      const second = random.chance(0.5) ? variation(this.body, first) : this.boolean(depth - 1);
      return binary(random.pick(["AND", "OR", "XOR", "EQ"]), first, second);
    }
    if (random.chance(0.25)) return unary("EQZ", this.term(type, depth));
    if (random.chance(0.15)) return this.alike(random.pick(ORDERS), type);
    return this.pair(random.pick(ORDERS), type, depth);
  }

  conversion(type, depth) {
    const { random } = this;
    if (this.body.has("SIGN_EXT") && random.chance(0.35)) {
      const width = random.pick(type === I32 ? [8, 16] : [8, 16, 32]);
      return unary(`EXTEND${width}_S`, this.term(type, depth));
    }
    if (type === I32) return apply(OP.I32_WRAP_I64, this.term(I64, depth));
    return apply(random.pick([OP.I64_EXTEND_I32_S, OP.I64_EXTEND_I32_U]), this.term(I32, depth));
  }

  compound(type, depth) {
    const { random } = this;
    if (depth > 0 && random.chance(0.2)) {
      return random.chance(0.7) ? this.chain(type) : this.alike(random.pick(ARITHMETIC), type);
    }
    const choice = random.below(24);
    if (choice < 9) return this.pair(random.pick(ARITHMETIC), type, depth);
    if (choice < 13) return binary(random.pick(SHIFTS), this.term(type, depth), this.count(type));
    if (choice < 16) return this.conversion(type, depth);
    if (choice < 20) {
      return type === I32 ? this.boolean(depth) : apply(OP.I64_EXTEND_I32_U, this.boolean(depth));
    }
    if (choice < 22) {
      const condition = random.chance(0.7) ? this.boolean(depth) : this.term(I32, depth);
      return select(type, this.second(type, depth), this.second(type, depth), condition);
    }
    if (choice < 23) return unary(random.pick(["CLZ", "CTZ", "POPCNT"]), this.term(type, depth));
    return binary(random.pick(DIVISIONS), this.term(type, depth), safeDivisor(this.body, type));
  }

  term(type, depth) {
    const { random } = this;
    const terms = this.terms.get(type);
    if (depth > 0 && random.chance(0.85)) return this.compound(type, depth - 1);
    if (terms.length === 0 || (terms.length < 2 && random.chance(0.4))) {
      terms.push(this.makeAtom(type));
      return terms.at(-1);
    }
    return random.pick(terms);
  }
}

function algebraOver(body) {
  return new Algebra(body, (type) =>
    body.random.chance(0.75) ? body.leaf(type) : body.value(type),
  );
}

export function algebraicValue(body, type) {
  return isInteger(type) ? algebraOver(body).compound(type, body.random.between(1, 2)) : null;
}

function floatExpression(body, type, atom) {
  const { random } = body;
  if (random.chance(0.5)) return floatIdentity(body, type, atom(type));
  const other = random.chance(0.6) ? atom(type) : arbitraryConstant(body.world, type);
  const order = binary(random.pick(FLOAT_ORDERS), atom(type), other);
  return random.pick([order, unary("EQZ", order), select(type, atom(type), other, order)]);
}

// A `br_table` that either skips the statements of `make` or does not.
function twoWayTable(body, index, make) {
  const labels = [new Label([], []), new Label([], [])];
  const table = effect(
    OP.BR_TABLE,
    [index],
    body.random.list(2, 4, () => body.random.pick(labels)),
  );
  return block(labels[0], [block(labels[1], [table]), ...make()]);
}

// Logs several expressions of the same inputs, for inputs on and around the program's constants.
export function algebraicProbe(body, _, count = 5) {
  const { random, world } = body;
  const trips = body.trips();
  if (trips < 2) return null;
  const real = random.chance(0.3) && random.pick([F32, F64]);
  const inputs = (real ? [real, real] : [I32, I32, I64, I64]).map((type) => body.temporary(type));
  const atom = (type) => get(random.pick(inputs.filter((input) => input.type === type)));
  const integer = () => {
    const algebra = new Algebra(body, atom);
    const depth = random.between(1, 2);
    return random.chance(0.3)
      ? algebra.boolean(depth)
      : algebra.compound(random.pick([I32, I64]), depth);
  };
  // Each expression gets one of several uses, since rules look at those too.
  const probe = () => {
    const value = real ? floatExpression(body, real, atom) : integer();
    const [type] = value.results;
    if (type === I32 && random.chance(0.2)) {
      const [yes, no] = [1, 2].map((number) => () => [observe(body, i32(number))]);
      return random.chance(0.5) ? body.choose([], value, yes, no) : twoWayTable(body, value, yes);
    }
    return observe(body, value);
  };
  body.size -= 4;
  body.cost += 8 * count * trips * body.repeats;
  const loop = countedLoop(body, trips, () => [
    ...inputs.map((input) => set(input, unknownValue(world, input.type))),
    ...random.list(count, count, probe),
  ]);
  inputs.forEach((input) => body.publish(input));
  return sequence([], loop);
}

// A number that no optimizer can predict.
export function unknownValue(world, type) {
  if (world.unknownFloats.has(type)) return call(world.unknownFloats.get(type), []);
  const bits = call(world.unknown, []);
  if (type === I32) return apply(OP.I32_WRAP_I64, bits);
  return type === I64 ? bits : apply(OP.I64X2_SPLAT, bits);
}

// A condition that the given one implies, contradicts, or nearly does.
function variation(body, condition) {
  const { random } = body;
  const { op, operands } = condition;
  if (!op?.traits.has("BOOLEAN") || op.operands.length !== 2) return unary("EQZ", condition);
  const [type] = op.operands;
  let [a, b] = operands;
  if (isInteger(type) && b.op?.name.endsWith("_CONST") && random.chance(0.6)) {
    b = constant(type, b.first + BigInt(random.between(-1, 1)));
  }
  const order = random.pick(ordersOf(type));
  return random.chance(0.7) ? binary(order, a, b) : binary(order, b, a);
}

export function repeatedCondition(body) {
  const earlier = body.recall("condition");
  if (!earlier) return null;
  if (body.random.chance(0.4)) return earlier;
  return body.random.chance(0.3) ? unary("EQZ", earlier) : variation(body, earlier);
}

export const comparison = (body) =>
  body.remember("condition", () => {
    const { random } = body;
    const type = random.pick([I32, I32, I32, I32, I64, F32, F64]);
    const make = () => (random.chance(0.7) ? body.leaf(type) : body.value(type));
    const a = make();
    return binary(random.pick(ordersOf(type)), a, random.chance(0.05) ? a : make());
  });

export const algebraicCondition = (body) =>
  body.remember("condition", () => algebraOver(body).boolean(body.random.below(2)));

export const bitTest = (body) =>
  body.remember("condition", () => binary("AND", body.value(I32), i32(1 << body.random.below(4))));

export const nonZeroTest = (body) => body.remember("condition", () => body.value(I32));

// `&&` and `||`, and their cousins that yield other constants.
export function shortCircuit(body) {
  if (body.size <= 0) return null;
  const arms = [() => [body.condition()], () => [i32(body.random.pick([0, 0, 1, 1, 2, -1]))]];
  return body.choose([I32], body.condition(), ...body.random.shuffled(arms));
}

// For what should seldom happen, such as leaving early.
export const rareCondition = (body) =>
  unary(
    "EQZ",
    binary("AND", binary("XOR", body.value(I32), i32(body.random.between(2, 6))), i32(7)),
  );
