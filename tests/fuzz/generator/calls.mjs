// Calls. One that might start a cycle first spends from the program's fuel.
import { OP } from "../program/instructions.mjs";
import {
  Node,
  binary,
  call,
  constant,
  functionReference,
  get,
  i32,
  select,
  sequence,
  set,
} from "../program/tree.mjs";
import { I32, areSubtypes, isSubheap } from "../program/types.mjs";
import { unknownValue } from "./algebra.mjs";
import { tableIndex } from "./tables.mjs";
import { consumeStack, observe } from "./variables.mjs";

const TAIL_FORMS = new Map([
  [OP.CALL, OP.RETURN_CALL],
  [OP.CALL_INDIRECT, OP.RETURN_CALL_INDIRECT],
  [OP.CALL_REF, OP.RETURN_CALL_REF],
]);

// Runs `make` only while there is fuel left.
export function fuelled(body, results, make) {
  const { fuel } = body.world;
  const spend = set(fuel, binary("SUB", get(fuel), i32(1)));
  return body.choose(
    results,
    get(fuel),
    () => [spend, make()],
    results.length > 0 ? () => results.map((type) => body.leaf(type)) : null,
  );
}

// Whether a call to any of `targets` is harmless here. If so, its cost is now accounted for.
export function isBounded(body, targets) {
  const suits = ({ body: code, isPure, mayThrow }) =>
    code &&
    (isPure || !body.isPure) &&
    (!mayThrow || body.mayThrow || body.handlers > 0 || body.random.chance(0.1));
  return targets.every(suits) && body.afford(Math.max(...targets.map((target) => target.cost)));
}

// Some parameters get the same constant from every direct caller.
function argumentsFor(body, { params, fixedArguments }) {
  if (!fixedArguments?.some(Boolean)) return body.values(params);
  return params.map((type, i) => fixedArguments[i] ?? body.value(type));
}

// Two types that were made apart may still be the same type, so this errs on the large side.
export const lookalikes = (world, { params, results }) =>
  world.referenced.filter(
    (target) => target.params.length === params.length && target.results.length === results.length,
  );

// A plan names the possible `targets` of a call, and can `make` it.
function directPlan(body, accepts) {
  const fitting = body.world.functions.filter(
    (callee) => accepts(callee) && (body.owner.isCoroutine || !callee.isCoroutine),
  );
  const finished = fitting.filter((callee) => callee.body);
  const unused = finished.filter((callee) => !callee.isCalled);
  const pool = body.random.chance(0.1) ? fitting : body.random.pick([unused, finished]);
  const callee = body.random.pick(pool);
  return (
    callee && {
      targets: [callee],
      results: callee.results,
      make() {
        callee.isCalled = true;
        return call(callee, argumentsFor(body, callee));
      },
    }
  );
}

function indirectPlan(body, accepts) {
  const { random, world } = body;
  const table = random.pick(world.tables.filter((item) => item.slots || item.signature));
  const signature = table && (table.signature ?? random.pick(table.slots)?.signature);
  if (!signature || !accepts(signature)) return null;
  const named =
    signature.parent.kind && accepts(signature.parent) && random.chance(0.3)
      ? signature.parent
      : signature;
  const fits = (target) => target && isSubheap(target.signature, named);
  const slot = () =>
    constant(
      table.address,
      random.pick(table.slots.flatMap((target, index) => (fits(target) ? [index] : []))),
    );
  const index = () => {
    if (!table.slots || body.risky()) return tableIndex(body, table);
    return random.chance(0.5) ? slot() : select(table.address, slot(), slot(), body.condition());
  };
  return {
    targets: lookalikes(world, named),
    results: named.results,
    make: () =>
      new Node(
        OP.CALL_INDIRECT,
        named.results,
        [...body.values(named.params), index()],
        named,
        table,
      ),
  };
}

function referencePlan(body, accepts) {
  const { random, world } = body;
  const example = body.has("GC") && random.pick(world.referenced.filter(accepts));
  if (!example) return null;
  const { signature } = example;
  const callee = () =>
    random.chance(0.3)
      ? functionReference(example)
      : body.value(body.risky() ? signature.nullRef : signature.ref);
  return {
    targets: lookalikes(world, signature),
    results: signature.results,
    make: () =>
      new Node(
        OP.CALL_REF,
        signature.results,
        [...body.values(signature.params), callee()],
        signature,
      ),
  };
}

function planCall(body, accepts) {
  const planner = body.random.pick([
    directPlan,
    directPlan,
    directPlan,
    indirectPlan,
    referencePlan,
  ]);
  return planner(body, accepts) || directPlan(body, accepts);
}

function makeCall(body, accepts) {
  const plan = planCall(body, accepts);
  if (!plan) return null;
  if (isBounded(body, plan.targets)) return plan.make();
  return body.isPure || body.random.chance(0.5) ? null : fuelled(body, plan.results, plan.make);
}

export const callValues = (body, types) =>
  makeCall(body, ({ results }) => areSubtypes(results, types));

export function callStatement(body) {
  const node = makeCall(body, () => true);
  return node && sequence([], [node, ...consumeStack(body, node.results)]);
}

function asTailCall(node) {
  return new Node(TAIL_FORMS.get(node.op), [], node.operands, node.first, node.second);
}

const tailPlan = (body) =>
  body.has("TAIL_CALL") &&
  planCall(body, ({ results }) => areSubtypes(results, body.owner.results));

// A terminator, or null.
export function tailCall(body) {
  const plan = tailPlan(body);
  return plan && isBounded(body, plan.targets) ? asTailCall(plan.make()) : null;
}

export function recursiveTailCall(body) {
  const plan = tailPlan(body);
  if (!plan) return null;
  return body.choose([], body.condition(), () => [
    fuelled(body, [], () => asTailCall(plan.make())),
  ]);
}

export const callExport = (body) =>
  fuelled(body, [], () => call(body.world.callExport, [body.value(I32)]));

// The host changes exported state.
export const callDisturb = (body) => observe(body, call(body.world.disturb, []));

export const callUnknown = (body, type) => unknownValue(body.world, type);
