// Blocks, conditionals and branches. A construct takes the list of types that it must leave.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  apply,
  binary,
  block,
  branch,
  branchIf,
  call,
  conditional,
  drop,
  effect,
  get,
  hole,
  i32,
  select,
  sequence,
  set,
  tee,
  unary,
} from "../program/tree.mjs";
import { I32, areSubtypes } from "../program/types.mjs";
import { rareCondition } from "./algebra.mjs";
import { tailCall } from "./calls.mjs";
import { throwing } from "./exceptions.mjs";
import { consumeStack, transform } from "./variables.mjs";

// The parameters for a construct with these results.
export function parametersFor(body, results) {
  if (!body.has("MULTIVALUE") || body.random.chance(0.65)) return [];
  return body.random.chance(0.5) ? results : body.random.list(1, 3, () => body.world.valueType());
}

// Code that finds `params` on the stack and leaves `results`.
export function flow(body, params, results) {
  const { random } = body;
  if (params.length > 0 && params === results && random.chance(0.7)) {
    const nodes = body.statements(1);
    return random.chance(0.3) ? nodes : [...nodes, transform(body, hole(params.at(-1)))];
  }
  return [
    ...(params.length > 0 && random.chance(0.3) ? body.statements(1) : []),
    ...consumeStack(body, params),
    ...body.statements(results.length > 0 ? 1 : 3),
    ...body.values(results),
    ...(results.length > 0 && random.chance(0.1) ? body.statements(1) : []),
  ];
}

const isLocal = (body) => (label) => label !== body.owner.label || body.random.chance(0.2);

function tableIndex(body, count) {
  const value = body.value(I32);
  if (body.random.chance(0.15)) return value;
  return body.random.chance(0.5)
    ? binary("REM_U", value, i32(count + 1))
    : binary("AND", value, i32(count > 3 ? 7 : 3));
}

function branchTable(body, labels, fallback) {
  const targets = [...body.random.list(0, 6, () => body.random.pick(labels)), fallback];
  const operands = [...body.values(fallback.carries), tableIndex(body, targets.length)];
  return effect(OP.BR_TABLE, operands, targets);
}

// An instruction after which control does not go on.
function terminator(body) {
  const { random } = body;
  if (body.risky()) return effect(OP.UNREACHABLE);
  const special = random.chance(0.15) ? tailCall(body) : random.chance(0.3) && throwing(body);
  if (special) return special;
  const label = random.chance(0.9) && body.target(isLocal(body));
  if (!label) return effect(OP.RETURN, body.values(body.owner.results));
  if (random.chance(0.8)) return branch(label, body.values(label.carries));
  const alike = body.labels.filter(
    (other) => !other.permit && areSubtypes(label.carries, other.carries),
  );
  return branchTable(body, alike, label);
}

// Valid only where the stack is polymorphic.
function nonsense(body) {
  const { random, world } = body;
  const op = random.pick(random.pick(world.operators.get(world.numberType())));
  if (op.shape === "BARE" && random.chance(0.6)) return drop(apply(op));
  return drop(random.chance(0.5) ? select(I32, hole(I32), hole(I32), hole(I32)) : hole(I32));
}

// Leaves for good, perhaps abandoning values on the stack and with dead code after.
export function departure(body) {
  const { random } = body;
  const nodes = body.statements(1);
  if (random.chance(0.15)) nodes.push(body.value(body.world.valueType()));
  nodes.push(terminator(body));
  if (random.chance(0.12)) nodes.push(nonsense(body));
  if (random.chance(0.15)) nodes.push(...body.statements(2));
  return nodes;
}

export function blockConstruct(body, results) {
  const label = new Label(parametersFor(body, results), results);
  const operands = body.values(label.params);
  return block(
    label,
    body.within(label, () => {
      const nodes = flow(body, label.params, results);
      if (body.random.chance(0.3)) return nodes;
      body.ties++;
      const early = branchIf(label, results.map(hole), body.condition());
      return [...nodes, early, ...flow(body, results, results)];
    }),
    operands,
  );
}

export function ifConstruct(body, results) {
  const { random } = body;
  const label = new Label(parametersFor(body, results), results);
  const { params } = label;
  const operands = [...body.values(params), body.condition()];
  const stay = () => body.within(label, () => flow(body, params, results));
  const canOmitElse = params === results || params.length + results.length === 0;
  if (canOmitElse && random.chance(0.5)) return conditional(label, operands, stay());
  const other = random.chance(0.15) ? body.within(label, () => departure(body)) : stay();
  return conditional(label, operands, ...random.shuffled([stay(), other]));
}

// Arms that begin or end with the very same code.
export function equalArms(body, results) {
  const { random } = body;
  const condition = body.condition();
  const shared = (make) => body.scoped(make);
  const head = random.chance(0.3) ? shared(() => body.statements(2)) : [];
  const tail = shared(() => (random.chance(0.25) ? departure(body) : flow(body, [], results)));
  const whole = () => [...head, ...body.statements(1), ...tail];
  return body.choose(results, condition, whole, whole);
}

// Early exits, spread over a function, that all end the same way.
export function repeatedExit(body) {
  const exit =
    body.recall("exit") ??
    body.scoped(() =>
      body.remember("exit", () =>
        sequence([], [...body.statements(2), effect(OP.RETURN, body.values(body.owner.results))]),
      ),
    );
  return body.choose([], rareCondition(body), () => [...body.statements(1), exit]);
}

// A `br_table` into nested blocks, whose cases break or fall through.
export function switchConstruct(body, results) {
  const { random } = body;
  const done = new Label([], results);
  const carried = random.chance(0.25) ? [body.world.valueType()] : [];
  const cases = random.list(2, 4, () => new Label([], carried));
  const nest = ([label, ...inner], isLast) => {
    if (!label) return [branchTable(body, cases, random.pick(cases))];
    const entry = block(
      label,
      body.within(label, () => nest(inner, false)),
    );
    if (isLast) return [entry, ...flow(body, carried, results)];
    if (random.chance(0.3)) return [entry, ...flow(body, carried, carried)];
    return [entry, ...flow(body, carried, results), branch(done)];
  };
  return block(
    done,
    body.within(done, () => nest(cases, true)),
  );
}

function conditionalBranch(body, label) {
  const values = body.values(label.carries);
  const isFar = body.labels.indexOf(label) < body.labels.length - 2;
  const wish = isFar || label === body.owner.label ? rareCondition(body) : body.condition();
  if (!label.permit) return branchIf(label, values, wish);
  return branchIf(label, values, select(I32, wish, i32(0), label.permit()));
}

export function branchStatement(body) {
  const label = body.target(isLocal(body), true);
  if (!label) return null;
  return sequence([], [conditionalBranch(body, label), ...consumeStack(body, label.carries)]);
}

// The values of a `br_if` that was not taken.
export function branchValues(body, results) {
  const label = body.target(({ carries }) => areSubtypes(carries, results), true);
  return label ? conditionalBranch(body, label) : null;
}

export function earlyExit(body) {
  const condition = body.labels.length > 2 ? body.condition() : rareCondition(body);
  return body.choose([], condition, () => departure(body));
}

// A trap that is never reached: x * (x + 1) is even, and `throw` does not return.
export function assertion(body) {
  const x = body.temporary(I32);
  const isOdd = binary(
    "AND",
    binary("MUL", tee(x, body.value(I32)), binary("ADD", get(x), i32(1))),
    i32(1),
  );
  const trap = effect(OP.UNREACHABLE);
  if (body.isPure || body.handlers === 0 || body.random.chance(0.3)) {
    return body.choose([], isOdd, () => [...body.statements(1), trap]);
  }
  return body.choose([], body.condition(), () => [call(body.world.throwImport, [i32(1)]), trap]);
}

// Each path sets a flag, often to a constant, and a later branch tests it.
export function flagAndTest(body, results) {
  const { random } = body;
  const flag = body.temporary(I32);
  const path = () => [
    ...body.statements(1),
    set(flag, random.chance(0.8) ? i32(random.below(3)) : body.condition()),
  ];
  const setter = random.chance(0.5)
    ? [body.choose([], body.condition(), path, path)]
    : [set(flag, i32(random.below(2))), body.choose([], body.condition(), path)];
  body.publish(flag, false);
  const between = random.chance(0.4) ? body.statements(1) : [];
  const test = random.pick([
    get(flag),
    unary("EQZ", get(flag)),
    binary(random.pick(["EQ", "NE", "LT_U"]), get(flag), i32(1)),
  ]);
  const stay = () => flow(body, [], results);
  return sequence(results, [...setter, ...between, body.choose(results, test, stay, stay)]);
}
