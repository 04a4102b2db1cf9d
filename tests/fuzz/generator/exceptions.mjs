// Exceptions: `try_table` with exnref, and the legacy `try`.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  arm,
  block,
  branch,
  call,
  construct,
  effect,
  get,
  hole,
  isNull,
  sequence,
  set,
  unary,
} from "../program/tree.mjs";
import { EXN, areSubtypes } from "../program/types.mjs";
import { rareCondition } from "./algebra.mjs";
import { suspension } from "./continuations.mjs";
import { flow, parametersFor } from "./control.mjs";
import { observe } from "./variables.mjs";

export const throwsFreely = (body) => body.handlers > 0 || body.mayThrow;

// A terminator, or null where an exception would only cut the run short.
export function throwing(body) {
  const { random } = body;
  const tag = random.pick(body.world.tags);
  if (!tag || !throwsFreely(body)) return null;
  const caught = random.pick(body.labels.filter((label) => label.isCatching));
  if (!caught || random.chance(0.3)) return effect(OP.THROW, body.values(tag.params), tag);
  body.ties++;
  return effect(OP.RETHROW, [], caught);
}

export function maybeThrow(body) {
  const { random } = body;
  if (!throwsFreely(body)) return null;
  if (body.owner.isCoroutine && random.chance(0.4)) return suspension(body, []);
  const condition = () => (body.handlers > 0 ? body.condition() : rareCondition(body));
  if (!body.isPure && random.chance(0.4)) return call(body.world.throwImport, [condition()]);
  const saved = random.chance(0.3) && body.readableLocal(EXN.nullRef);
  if (saved) {
    const isSafe = body.risky() ? condition() : unary("EQZ", isNull(get(saved)));
    return body.choose([], isSafe, () => [effect(OP.THROW_REF, [get(saved)])]);
  }
  return body.world.tags.length > 0 ? body.choose([], condition(), () => [throwing(body)]) : null;
}

// The code that a try guards. It changes `witness` between the points where it may throw.
function guarded(body, label, witness) {
  body.handlers++;
  const nodes = body.within(label, () => [
    ...body.random
      .list(0, 3, () => [
        ...(witness ? [set(witness, body.value(witness.holds))] : []),
        (body.random.chance(0.7) && maybeThrow(body)) || body.statement(),
      ])
      .flat(),
    ...flow(body, label.params, label.results),
  ]);
  body.handlers--;
  return nodes;
}

function pickWitness(body) {
  const local = body.anyReadableLocal();
  return local?.mutable && body.random.chance(0.8) ? local : null;
}

const maybeObserve = (body, witness) =>
  witness && body.random.chance(0.6) ? [observe(body, body.read(witness))] : [];

// A few tags, where null stands for all. An earlier clause may hide a later one.
function caughtTags(body) {
  const { random, world } = body;
  const tags = random.list(0, 2, () => random.pick(world.tags));
  return tags.length === 0 || random.chance(0.7) ? [...tags, null] : tags;
}

export function legacyTry(body, results) {
  const { random } = body;
  const label = new Label(parametersFor(body, results), results);
  const witness = pickWitness(body);
  const operands = body.values(label.params);
  const delegates = body.has("DELEGATE") && throwsFreely(body) && random.chance(0.35);
  const arms = [arm(null, guarded(body, label, witness))];
  if (delegates) {
    body.ties++;
    arms.push(arm(OP.DELEGATE, [], random.pickRecent(body.labels)));
  } else if (random.chance(0.95)) {
    label.isCatching = true;
    for (const tag of caughtTags(body)) {
      const nodes = body.within(label, () => [
        ...maybeObserve(body, witness),
        ...(random.chance(0.25) ? [maybeThrow(body) ?? body.statement()] : []),
        ...flow(body, tag?.params ?? [], results),
      ]);
      arms.push(arm(tag ? OP.CATCH : OP.CATCH_ALL, nodes, tag));
    }
  }
  return sequence(results, [
    construct(OP.TRY, label, operands, arms),
    ...maybeObserve(body, witness),
  ]);
}

// A handler that got an exnref on top of its payload, and perhaps throws it on, as `finally` does.
function keepException(body) {
  const saved = body.temporary(EXN.nullRef);
  const nodes = [set(saved, hole(EXN.nullRef)), ...body.statements(1)];
  if (throwsFreely(body)) {
    nodes.push(body.choose([], body.condition(), () => [effect(OP.THROW_REF, [get(saved)])]));
  }
  body.publish(saved, false);
  return nodes;
}

export function tryTable(body, results) {
  const { random } = body;
  const done = new Label([], results);
  const witness = pickWitness(body);
  const clauses = caughtTags(body).map((tag) => {
    const payload = tag?.params ?? [];
    const withReference = (payload.length === 0 || body.has("MULTIVALUE")) && random.chance(0.4);
    const carried = withReference ? [...payload, EXN.nullRef] : payload;
    const outer =
      random.chance(0.25) && body.target(({ carries }) => areSubtypes(carried, carries));
    return { tag, payload, withReference, label: outer || new Label([], carried), isOwn: !outer };
  });
  const nest = ([clause, ...inner]) => {
    if (!clause) {
      const label = new Label(parametersFor(body, results), results);
      const operands = body.values(label.params);
      const node = construct(OP.TRY_TABLE, label, operands, [
        arm(null, guarded(body, label, witness)),
      ]);
      node.second = clauses;
      return [node];
    }
    // The handler's label stays out of `body.labels` if only a real exception may arrive there.
    const attempt = () => [...nest(inner), branch(done)];
    return [
      block(
        clause.label,
        clause.withReference ? body.scoped(attempt) : body.within(clause.label, attempt),
      ),
      ...maybeObserve(body, witness),
      ...(clause.withReference ? keepException(body) : []),
      ...flow(body, clause.payload, results),
    ];
  };
  const nodes = body.within(done, () => nest(clauses.filter((clause) => clause.isOwn)));
  return sequence(results, [block(done, nodes), ...maybeObserve(body, witness)]);
}
