// Loops. Each has a counter that other code may read but never writes.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  arm,
  binary,
  block,
  branch,
  branchIf,
  construct,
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
import { I32 } from "../program/types.mjs";
import { flow, parametersFor } from "./control.mjs";
import { maybeThrow } from "./exceptions.mjs";
import { consumeStack, observe, permuteLocals } from "./variables.mjs";

// `start` resets the count. `step()` makes a condition that holds fewer than `trips` times.
export function counter(body, trips) {
  const { random } = body;
  const count = body.publish(body.temporary(I32), false);
  const next = (amount) => tee(count, binary("ADD", get(count), i32(amount)));
  if (random.chance(0.3)) {
    return { start: [set(count, i32(trips))], step: () => binary("GT_S", next(-1), i32(0)) };
  }
  const stride = random.pick([1, 1, 4]);
  return {
    start: random.chance(0.2) ? [] : [set(count, i32(0))], // Locals begin at zero.
    step: () => binary("LT_U", next(stride), i32(trips * stride)),
  };
}

function iteration(body, params, results) {
  const nodes = flow(body, params, results);
  const permutation = body.random.chance(0.35) && permuteLocals(body);
  return permutation ? [...nodes, permutation] : nodes;
}

// Statements that run the statements of `make` up to `trips` times.
export function countedLoop(body, trips, make) {
  const { start, step } = counter(body, trips);
  const label = new Label([], [], true);
  label.permit = step;
  const nodes = body.repeating(trips, () => body.within(label, make));
  return [...start, block(label, [...nodes, branchIf(label, [], step())])];
}

// Likewise, but each test comes first, after the statement of `before`.
export function topTestedLoop(body, trips, before, make) {
  const { start, step } = counter(body, trips);
  const [done, again] = [new Label([], []), new Label([], [], true)];
  const turn = () => [before(), branchIf(done, [], unary("EQZ", step())), ...make(), branch(again)];
  return sequence([], [...start, block(done, [block(again, body.repeating(trips, turn))])]);
}

// Runs the statements of `make` again whenever they throw: a handler is the only way back.
export function retryLoop(body, make = () => body.statements(3)) {
  const trips = body.trips();
  if (trips < 2 || !(body.has("EXNREF") || body.has("LEGACY_EXCEPTIONS"))) return null;
  const { start, step } = counter(body, trips);
  const [done, again] = [new Label([], []), new Label([], [], true)];
  body.handlers++;
  const nodes = body.repeating(trips, () =>
    body.scoped(() => [...make(), maybeThrow(body) ?? body.statement()]),
  );
  body.handlers--;
  const attempt = construct(OP.TRY_TABLE, new Label([], []), [], [arm(null, nodes)]);
  if (body.has("EXNREF")) {
    attempt.second = [{ tag: null, payload: [], withReference: false, label: again }];
  } else {
    attempt.op = OP.TRY;
    attempt.arms.push(arm(OP.CATCH_ALL, [branch(again)]));
  }
  const loop = block(again, [branchIf(done, [], unary("EQZ", step())), attempt]);
  return sequence([], [...start, block(done, [loop])]);
}

// The test is at the bottom, so every branch to the top must count.
export function doWhileLoop(body, results) {
  const trips = body.trips();
  if (trips < 2) return null;
  const { start, step } = counter(body, trips);
  const label = new Label(parametersFor(body, results), results, true);
  const { params } = label;
  label.permit = step;
  const operands = body.values(params);
  const nodes = body.repeating(trips, () =>
    body.within(label, () => [
      ...iteration(body, params, params),
      branchIf(label, params.map(hole), step()),
      ...(params.length + results.length > 0 ? flow(body, params, results) : []),
    ]),
  );
  return sequence(results, [...start, block(label, nodes, operands)]);
}

// The test is at the top, so any branch may go there.
export function whileLoop(body, results) {
  const { random } = body;
  const trips = body.trips();
  if (trips < 2) return null;
  const { start, step } = counter(body, trips);
  const exit = new Label([], results);
  const label = new Label(parametersFor(body, results), results, true);
  const { params } = label;
  const again = () => [...iteration(body, params, params), branch(label)];
  // What runs before the test, or after it has failed, must not go back to the top.
  const outside = (make) => {
    label.permit = () => i32(0);
    const nodes = make();
    label.permit = null;
    return nodes;
  };
  const breaking = () => [
    branchIf(
      exit,
      outside(() => body.values(results)),
      binary("EQ", step(), i32(0)),
    ),
    ...outside(() => consumeStack(body, results)),
    ...again(),
  ];
  const nested = () => [
    body.choose([], step(), () => [...iteration(body, [], []), branch(label)]),
    ...outside(() => body.values(results)),
  ];
  return sequence(results, [
    ...start,
    block(
      exit,
      body.within(exit, () => {
        const operands = body.values(params);
        const make = params.length === 0 && random.chance(0.4) ? nested : breaking;
        return [
          block(
            label,
            body.repeating(trips, () => body.within(label, make)),
            operands,
          ),
        ];
      }),
    ),
  ]);
}

// How Go compiles `goto`: a loop around a `br_table` on the number of the next case. Threading
// these jumps naively gives an irreducible graph.
export function dispatchLoop(body) {
  const { random } = body;
  const trips = body.trips();
  if (trips < 2) return null;
  const { start, step } = counter(body, trips);
  const next = body.temporary(I32);
  const loop = new Label([], [], true);
  loop.permit = step;
  const cases = random.list(3, 6, () => new Label([], []));
  const goTo = (target) => [set(next, target), branch(loop)];
  const ending = (index) => {
    const later = () => i32(random.between(index + 1, cases.length - 1));
    const choice = index === cases.length - 1 ? 0 : random.below(6);
    if (choice < 2) return [body.choose([], step(), () => goTo(i32(random.between(0, index))))];
    if (choice < 3) return [body.choose([], body.condition(), () => goTo(later()))];
    if (choice < 4) return goTo(select(I32, later(), later(), body.condition()));
    return choice < 5 ? goTo(later()) : [];
  };
  const nest = (index) => {
    if (index < 0) return [effect(OP.BR_TABLE, [get(next)], cases)];
    const entry = block(
      cases[index],
      body.within(cases[index], () => nest(index - 1)),
    );
    return [entry, ...body.statements(2), ...ending(index)];
  };
  const first = random.chance(0.6) ? i32(0) : binary("AND", body.value(I32), i32(3));
  const all = () => body.within(loop, () => nest(cases.length - 1));
  // The selector may also wait on the stack, beneath all the cases.
  const beneath = () => [observe(body, sequence([I32], [get(next), ...all()]))];
  const nodes = body.repeating(trips, random.chance(0.3) ? beneath : all);
  return sequence([], [...start, set(next, first), block(loop, nodes)]);
}
