// Tests that the ranges of their operands decide, or very nearly do: below other tests, in counted
// loops and across calls.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  binary,
  block,
  branch,
  branchIf,
  call,
  constant,
  effect,
  get,
  i32,
  select,
  sequence,
  set,
  tee,
  unary,
} from "../program/tree.mjs";
import { I32, I64 } from "../program/types.mjs";
import { Body } from "./body.mjs";
import { ORDERS, Subjects, convert, decision } from "./decisions.mjs";
import { exportEntity } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { mix, observe } from "./variables.mjs";

const OPERATORS = [
  "ADD",
  "ADD",
  "SUB",
  "MUL",
  "AND",
  "OR",
  "XOR",
  "SHL",
  "SHR_S",
  "SHR_U",
  "DIV_S",
  "DIV_U",
  "REM_S",
  "REM_U",
];

// A little arithmetic on the value.
function derived(body, value) {
  const { random } = body;
  const [type] = value.results;
  const choice = random.below(10);
  if (choice < 4) return value;
  if (choice < 5 && body.has("SIGN_EXT")) return unary("EXTEND8_S", value);
  if (choice < 6) return convert(type, convert(type === I32 ? I64 : I32, value));
  const operator = random.pick(OPERATORS);
  return binary(operator, value, constant(type, random.pick([1, 1, 2, 3, 4, 7, 15, 16, -2])));
}

// Something that depends on the range of the value. `edges` are numbers near the ends of that.
function question(body, value, edges, others = []) {
  const { random } = body;
  const [type] = value.results;
  const asked = derived(body, value);
  const choice = random.below(10);
  if (choice < 1) return asked;
  if (choice < 2) return select(I32, i32(5), i32(9), convert(I32, asked));
  if (choice < 3) {
    const [done, ...labels] = [new Label([], [I32]), ...random.list(3, 3, () => new Label([], []))];
    const table = effect(
      OP.BR_TABLE,
      [convert(I32, asked)],
      random.list(4, 12, () => random.pick(labels)),
    );
    return block(
      done,
      labels.reduce(
        (inner, label, i) => [block(label, inner), branch(done, [i32(i * i)])],
        [table],
      ),
    );
  }
  const edge = constant(type, random.pick(edges) + BigInt(random.between(-1, 1)));
  const other = others.length > 0 && random.chance(0.6) ? random.pick(others) : edge;
  return binary(random.pick(ORDERS), ...random.shuffled([asked, other]));
}

function belowTests(subjects) {
  const { body, random, type, base, x, y } = subjects;
  const [low, high] = [base + BigInt(random.below(3)), base + BigInt(random.between(3, 8))];
  const sign = random.pick(["S", "U"]);
  const bounded = [
    binary(`GE_${sign}`, get(x), constant(type, low)),
    binary(`LT_${sign}`, get(x), constant(type, high)),
  ];
  const related = () => binary(random.pick(ORDERS), get(x), get(y));
  const clamp = select(type, ...random.shuffled([get(x), get(y)]), related());
  const smaller = binary(
    random.pick(["AND", "SHR_U", "DIV_U", "REM_U"]),
    get(x),
    binary("OR", get(y), constant(type, 1)),
  );
  const gap = binary("SUB", get(y), get(x));
  const guards = random.pick([
    bounded,
    [binary("AND", ...bounded)],
    [related(), related()],
    [related(), subjects.test()],
  ]);
  const ask = () =>
    observe(
      body,
      question(
        body,
        random.pick([get(x), get(x), get(y), clamp, smaller, gap]),
        [low, high],
        [get(x), get(y)],
      ),
    );
  return guards.reduce(
    (inner, guard) => [
      body.choose(
        [],
        guard,
        () => inner,
        () => [ask()],
      ),
    ],
    random.list(2, 3, ask),
  );
}

// A counter that goes up or down, to a constant or to an unknown limit, tested first or last.
function countedChecks(subjects) {
  const { body, random, type, base, y } = subjects;
  const [counter, limit, fuel] = [body.temporary(type), body.temporary(type), body.temporary(I32)];
  const [done, again] = [new Label([], []), new Label([], [], true)];
  const step = BigInt(random.pick([1, 1, 1, 2, 4, -1, -1, -3]));
  const start = random.pick([0n, 0n, 1n, base, 6n]);
  const end = start + 3n * step + BigInt(random.pick([0, 0, 0, 1]));
  const order = random.pick(
    step > 0 ? ["LT_S", "LT_U", "NE", "LE_S"] : ["GT_S", "GT_U", "NE", "GE_S"],
  );
  const goesOn = binary(order, get(counter), get(limit));
  const leave = branchIf(done, [], unary("EQZ", goesOn));
  const advance = set(counter, binary("ADD", get(counter), constant(type, step)));
  const checks = random.list(2, 3, () =>
    observe(body, question(body, get(counter), [start, end, end - step], [get(limit)])),
  );
  const memory = body.world.memories.find(({ address }) => address === type);
  if (memory && step > 0 && start < 10n && start >= 0n) {
    const address = binary("ADD", get(counter), constant(type, 16));
    checks.push(
      observe(
        body,
        new Node(OP.I32_LOAD8_U, [I32], [address], { memory, alignment: 0, offset: 3 }),
      ),
    );
  }
  const testsFirst = random.chance(0.5);
  const tired = branchIf(
    done,
    [],
    binary("GT_U", tee(fuel, binary("ADD", get(fuel), i32(1))), i32(5)),
  );
  const turn = testsFirst
    ? [leave, ...checks, advance, branch(again)]
    : [...checks, advance, branchIf(again, [], goesOn)];
  return [
    set(fuel, i32(0)),
    set(counter, constant(type, start)),
    set(
      limit,
      random.pick([constant(type, end), binary("AND", get(y), constant(type, 3)), get(y)]),
    ),
    block(done, [
      ...(!testsFirst && random.chance(0.6) ? [leave] : []),
      block(again, [tired, ...turn]),
    ]),
  ];
}

// A private function that asks about its parameter, and whose callers ask about its result.
function acrossCalls(subjects) {
  const { body, random, type, x, y } = subjects;
  const callee = declareFunction(body.world, { params: [type], results: [I32] });
  const inner = new Body(body.world, callee, { size: 0 });
  const answers = random.list(3, 5, () =>
    convert(I32, question(inner, get(callee.locals[0]), [0n, 7n, 15n])),
  );
  callee.body = binary("REM_U", answers.reduce(mix), i32(random.pick([3, 10, 1009])));
  const argument = () =>
    random.pick([
      subjects.small(),
      derived(body, binary("AND", get(random.pick([x, y])), constant(type, 7))),
    ]);
  return random.list(2, 3, () =>
    observe(body, question(body, call(callee, [argument()]), [0n, 3n, 10n])),
  );
}

// An export that runs decisions and such tests on each number of a short range.
export function defineSweep(world) {
  const { random } = world;
  const owner = declareFunction(world, { params: [], results: [] });
  const body = new Body(world, owner, { size: 0 });
  const subjects = new Subjects(body, random.pick([4, 8, 8, 20, 40]));
  const decided = () => [observe(body, decision(subjects))];
  const shapes = [
    decided,
    decided,
    decided,
    decided,
    decided,
    decided,
    belowTests,
    countedChecks,
    acrossCalls,
  ];
  const probes = random.list(4, 8, () => random.pick(shapes)(subjects)).flat();
  const step = body.temporary(I32);
  const again = new Label([], [], true);
  const goesOn = binary(
    "LT_U",
    tee(step, binary("ADD", get(step), i32(1))),
    i32(subjects.span + 8),
  );
  owner.body = sequence(
    [],
    [block(again, [...subjects.assign(get(step)), ...probes, branchIf(again, [], goesOn)])],
  );
  exportEntity(world, "functions", owner);
}
