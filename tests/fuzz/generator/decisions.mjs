// Comparisons, selects and switches that all ask about the same few numbers, and an export that
// sweeps those numbers across every constant that they are compared with.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  apply,
  binary,
  block,
  branch,
  branchIf,
  constant,
  effect,
  get,
  i32,
  select,
  sequence,
  set,
  unary,
} from "../program/tree.mjs";
import { F32, F64, I32, I64 } from "../program/types.mjs";
import { unknownValue } from "./algebra.mjs";
import { float } from "./constants.mjs";
import { determinate } from "./numbers.mjs";
import { observe } from "./variables.mjs";

export const ORDERS = ["EQ", "NE", "LT_S", "LT_U", "GT_S", "GT_U", "LE_S", "LE_U", "GE_S", "GE_U"];
const FLOAT_ORDERS = ["EQ", "NE", "LT", "GT", "LE", "GE"];
const LOGIC = ["AND", "AND", "OR", "OR", "OR", "XOR", "EQ"];

export const convert = (type, value) => {
  if (value.results[0] === type) return value;
  return apply(type === I32 ? OP.I32_WRAP_I64 : OP.I64_EXTEND_I32_S, value);
};

// Two integers x and y, and two floats. Most of the time x lies within `span` of `base`.
export class Subjects {
  constructor(body, span) {
    const { random } = body;
    const type = random.chance(0.75) ? I32 : I64;
    const sign = 1n << (type === I32 ? 31n : 63n);
    const base = random.pick([0n, 0n, 0n, 1n, 48n, -5n, 250n, sign - 6n, 65530n]);
    const real = random.pick([F32, F64]);
    Object.assign(this, { body, random, type, base, span, real });
    [this.x, this.y, this.u, this.v] = [type, type, real, real].map((each) => body.temporary(each));
  }

  // Statements that give them their values for one step, in a way that no optimizer can follow.
  assign(step) {
    const { body, type, x, y } = this;
    const unknown = (each) => unknownValue(body.world, each);
    const swept = binary("ADD", convert(type, step), constant(type, this.base - 2n));
    const isStray = binary("EQ", binary("REM_U", unknown(I32), i32(11)), i32(3));
    const close = binary("ADD", get(x), binary("REM_S", unknown(type), constant(type, 2)));
    return [
      set(x, select(type, unknown(type), swept, isStray)),
      set(y, select(type, unknown(type), close, binary("AND", step, i32(1)))),
      set(this.u, unknown(this.real)),
      set(this.v, select(this.real, unknown(this.real), get(this.u), binary("AND", step, i32(3)))),
    ];
  }

  near(distance = this.random.below(this.span)) {
    return constant(this.type, this.base + BigInt(distance));
  }

  small(type = this.type) {
    return constant(type, this.random.pick([0, 0, 1, 1, -1, 2, 3, 8, 32, 255]));
  }

  // Of x, against a constant.
  test() {
    const { random, type, x } = this;
    const choice = random.below(10);
    if (choice < 4) return binary(random.pick(["EQ", "EQ", "EQ", "NE"]), get(x), this.near());
    if (choice < 8) return binary(random.pick(ORDERS), get(x), this.near());
    if (choice < 9) return unary("EQZ", get(x));
    return binary(
      random.pick(["LT_U", "GT_U"]),
      binary("SUB", get(x), this.near()),
      constant(type, random.between(1, 5)),
    );
  }

  formula(leaf, depth) {
    const { random } = this;
    if (depth === 0) return leaf();
    const part = () => this.formula(leaf, random.below(depth));
    const choice = random.below(10);
    if (choice < 6) return binary(random.pick(LOGIC), part(), part());
    const arm = () => (random.chance(0.5) ? part() : this.small(I32));
    if (choice < 8) return select(I32, arm(), arm(), part());
    const sign = random.chance(0.5)
      ? binary("SUB", leaf(), leaf())
      : select(I32, i32(-1), leaf(), leaf());
    return random.chance(0.3)
      ? unary("EQZ", sign)
      : binary(random.pick(ORDERS), sign, i32(random.between(-1, 1)));
  }
}

function algebraOfComparisons(subjects) {
  const { random, x, y, u, v } = subjects;
  const compare = (orders, pair) => () =>
    binary(random.pick(orders), ...random.shuffled(pair).map(get));
  const leaf = random.pick([
    () => subjects.test(),
    () => subjects.test(),
    compare(ORDERS, [x, y]),
    compare(FLOAT_ORDERS, [u, v]),
  ]);
  return subjects.formula(leaf, random.between(1, 2));
}

// Two tests, mostly alike, of different numbers; or a sign test with an upper bound.
function connective(subjects) {
  const { random, type, x, y } = subjects;
  const [order, bound] = [
    random.pick(ORDERS),
    constant(type, random.pick([0, 0, -1, 4, 256, -8, 6])),
  ];
  const limit = binary("AND", get(y), constant(type, random.pick([63, 63, -2])));
  const bit = (n) => unary("EQZ", binary("AND", convert(I32, get(n)), i32(random.pick([1, 1, 2]))));
  const tests = random.pick([
    () => [
      binary(order, get(x), bound),
      binary(random.chance(0.8) ? order : random.pick(ORDERS), get(y), bound),
    ],
    () => [
      binary(random.pick(["GE_S", "LT_S"]), get(x), constant(type, 0)),
      binary(random.pick(["LT_S", "GE_S", "GT_S"]), ...random.shuffled([get(x), limit])),
    ],
    () => [bit(x), bit(y)],
  ])();
  const both = binary(random.pick(["AND", "OR"]), ...random.shuffled(tests));
  return random.chance(0.3) ? unary("EQZ", both) : both;
}

function selection(subjects) {
  const { random, type, x, y } = subjects;
  const condition = () =>
    random.pick([
      subjects.test(),
      binary(random.pick(ORDERS), get(x), get(y)),
      convert(I32, get(y)),
    ]);
  const choose = (a, b, c = condition()) => select(a.results[0], ...random.shuffled([a, b]), c);
  const operator = random.pick(["ADD", "SUB", "MUL", "AND", "SHL", "SHR_U", "LT_S", "EQ"]);
  const k = subjects.small();
  const shared = condition();
  return random.pick([
    () => choose(subjects.small(), subjects.small()),
    () => binary(operator, choose(subjects.small(), subjects.near()), k),
    () => choose(get(y), binary("ADD", get(y), constant(type, random.between(-2, 2)))),
    () =>
      choose(
        binary(operator, get(x), k),
        binary(
          operator,
          ...random.pick([
            [get(y), k],
            [get(x), get(y)],
          ]),
        ),
      ),
    () => choose(get(x), get(y), binary(random.pick(["EQ", "NE"]), get(x), get(y))),
    () =>
      choose(get(x), k, binary(random.pick(ORDERS), get(x), random.pick([k, constant(type, 2)]))),
    () =>
      choose(
        get(x),
        constant(type, 1),
        binary(random.pick(["LT_U", "GE_U"]), get(x), constant(type, random.between(1, 3))),
      ),
    () => choose(choose(get(x), get(y), random.pick([shared, condition()])), get(y), shared),
  ])();
}

function identity(subjects) {
  const { random, type, x, y } = subjects;
  const either = () => get(random.pick([x, y]));
  const negated = (value) => binary("SUB", constant(type, 0), value);
  const [outer, inner] = random.list(2, 2, () =>
    random.pick(["ADD", "SUB", "XOR", "AND", "OR", "MUL", "SHL", "SHR_S", "SHR_U"]),
  );
  const k = random.pick([subjects.small(), either()]);
  const width = type === I32 ? 32 : 64;
  const count = random.between(1, width - 1);
  const mask = constant(type, random.pick([255, 65535, 127]));
  return random.pick([
    () => binary(random.pick([outer, "EQ"]), binary(inner, get(x), k), binary(inner, get(y), k)),
    () => binary(random.pick([outer, inner, "NE"]), either(), binary(inner, either(), either())),
    () => binary("MUL", negated(get(x)), random.pick([k, negated(get(y))])),
    () => binary("SUB", i32(0), binary("LT_S", get(x), constant(type, random.pick([0, 0, 1])))),
    () => negated(binary(random.pick(["MUL", "SUB"]), get(x), k)),
    () =>
      binary(
        random.pick(["ADD", "SHR_U"]),
        binary("XOR", get(x), constant(type, -1)),
        constant(type, random.pick([width - 1, 5])),
      ),
    () =>
      binary(
        outer,
        binary("SHL", get(x), constant(type, count)),
        binary("SHR_U", get(x), constant(type, width - count + random.pick([0, 0, 1]))),
      ),
    () =>
      binary(
        "AND",
        binary("SHL", get(x), constant(type, count)),
        constant(type, 0x1d5n << BigInt(count)),
      ),
    () =>
      binary(
        "EQ",
        random.pick([binary("AND", get(x), mask), binary("SUB", k, get(x))]),
        random.pick([subjects.near(), subjects.small()]),
      ),
  ])();
}

function floatSigns(subjects) {
  const { body, random, real, u, v } = subjects;
  const number = () => float(real, random.pick([2.5, -1, 0, -0, 3]));
  const signed = (value) =>
    random.pick([unary("NEG", value), unary("NEG", value), unary("ABS", value), value, number()]);
  const operator = random.pick(["ADD", "SUB", "MUL", "DIV", "MIN", ...FLOAT_ORDERS]);
  const rounded = (value) => unary(random.pick(["CEIL", "FLOOR", "TRUNC", "NEAREST"]), value);
  const first = signed(get(u));
  const promoted = (local) => (real === F32 ? apply(OP.F64_PROMOTE_F32, get(local)) : get(local));
  return random.pick([
    () => binary(operator, first, signed(get(v))),
    () => binary(operator, first, signed(get(v))),
    () =>
      unary(
        random.pick(["NEG", "ABS"]),
        binary(random.pick(["MUL", "DIV", "MAX"]), first, random.pick([first, number()])),
      ),
    () => binary("COPYSIGN", first, determinate(body, random.pick([number(), get(v)]))),
    () => rounded(rounded(get(u))),
    () => binary(random.pick(FLOAT_ORDERS), promoted(u), promoted(v)),
  ])();
}

// What the cases of a switch yield: numbers on a line, small numbers, or nearly those.
function caseValues(subjects, type) {
  const { random } = subjects;
  const [scale, addend] = [random.pick([1, 1, -1, 4, 3, 0]), random.pick([0, 10, -3, 1000])];
  const variety = random.pick([2, 4, 32]);
  const flaw = random.pick([0, 0, 0.1]);
  return (distance) => {
    if (random.chance(flaw))
      return random.pick([convert(type, get(subjects.y)), constant(type, 77777)]);
    return constant(type, addend + (scale === 0 ? random.below(variety) : scale * distance));
  };
}

// The distances from the base that have a case: a dense run, or a scattering.
function caseDistances({ random, span }) {
  const density = random.pick([1, 1, 0.8, 0.4]);
  const all = Array.from({ length: random.between(2, Math.min(span, 12)) }, (_, i) => i);
  const distances = [
    ...all.filter(() => random.chance(density)),
    ...random.list(0, 1, () => random.below(span)),
  ];
  return random.chance(0.7) ? distances : random.shuffled(distances);
}

function selectingSwitch(subjects) {
  const { random, x } = subjects;
  const type = random.chance(0.8) ? I32 : I64;
  const valueOf = caseValues(subjects, type);
  const matches = (distance) =>
    random.chance(0.9) ? binary("EQ", get(x), subjects.near(distance)) : subjects.test();
  const distances = caseDistances(subjects);
  if (random.chance(0.3))
    return distances.reduce(
      (rest, distance) => binary("OR", rest, matches(2 * distance)),
      subjects.test(),
    );
  const otherwise = random.pick([constant(type, -1), valueOf(0), convert(type, get(subjects.y))]);
  return distances.reduceRight(
    (rest, distance) => select(type, valueOf(distance), rest, matches(distance)),
    otherwise,
  );
}

// Tests and tables, in any mix, that lead to cases which yield a value or do something.
function branchingSwitch(subjects) {
  const { body, random, x } = subjects;
  const type = random.chance(0.8) ? I32 : I64;
  const done = new Label([], [type]);
  const distances = caseDistances(subjects);
  const labels = [new Label([], [])];
  const sharing = random.pick([0, 0, 0.5, 1]);
  const places = new Map([[labels[0], -7]]);
  const cases = new Map();
  for (const distance of distances) {
    if (labels.length === 1 || !random.chance(sharing)) labels.push(new Label([], []));
    cases.set(distance, labels.at(-1));
    places.set(labels.at(-1), distance);
  }
  const valueOf = caseValues(subjects, type);
  const table = () => {
    const lead = random.below(3) * random.below(5);
    const targets = Array.from(
      { length: lead + subjects.span },
      (_, i) => cases.get(i - lead) ?? labels[0],
    );
    return effect(
      OP.BR_TABLE,
      [convert(I32, binary("SUB", get(x), subjects.near(-lead)))],
      [...targets, labels[0]],
    );
  };
  const stray = () => branchIf(random.pick(labels), [], subjects.test());
  const tests = () =>
    [...cases].map(([distance, label]) =>
      branchIf(label, [], binary("EQ", get(x), subjects.near(distance))),
    );
  const dispatch = () => [
    ...random.list(0, random.below(3), stray),
    ...(random.chance(0.5) ? [table()] : [...tests(), branch(labels[0])]),
  ];
  const start = random.chance(0.15)
    ? [body.choose([], subjects.test(), dispatch, dispatch), branch(labels[0])]
    : dispatch();
  const acting = random.pick([0, 0, 0.2, 1]);
  const nodes = labels.reduceRight(
    (inner, label, i) => [
      block(label, inner),
      ...(random.chance(acting) ? [observe(body, i32(i))] : []),
      branch(done, [valueOf(places.get(label))]),
    ],
    start,
  );
  return block(done, nodes);
}

// Conditions that lead to one place.
function sharedTarget(subjects) {
  const { body, random, x, y } = subjects;
  const skip = new Label([], [I32]);
  const leave = () =>
    effect(OP.DROP, [
      branchIf(
        skip,
        [i32(1)],
        random.pick([subjects.test(), binary(random.pick(ORDERS), get(x), get(y))]),
      ),
    ]);
  return block(skip, [...random.list(2, 3, leave), observe(body, get(y)), i32(2)]);
}

const SHAPES = [
  algebraOfComparisons,
  algebraOfComparisons,
  connective,
  selection,
  selection,
  identity,
  floatSigns,
  selectingSwitch,
  branchingSwitch,
  branchingSwitch,
  sharedTarget,
];

export const decision = (subjects) => subjects.random.pick(SHAPES)(subjects);

// One of those amid other code, such as the body of a `try`.
export function decisionStatement(body) {
  if (!body.afford(30)) return null;
  const subjects = new Subjects(body, 4);
  const step = binary("AND", body.value(I32), i32(7));
  const saved = body.temporary(I32);
  body.size -= 3;
  return sequence(
    [],
    [set(saved, step), ...subjects.assign(get(saved)), observe(body, decision(subjects))],
  );
}
