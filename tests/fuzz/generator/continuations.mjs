// The instructions of stack switching. coroutines.mjs makes their types, tags and functions.
//
// Only a *coroutine* suspends or switches. It is called by other coroutines or runs as a
// continuation, and a `resume` anywhere else handles every tag, so nothing goes unhandled.
//
// A value of a *linear* continuation type is null or not yet consumed. No variable that other code
// may read has such a type: the value waits on the stack or in a *box*, which reading it empties.
// Making a continuation pays for all that it will do, so resuming one is free.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  arm,
  block,
  branch,
  branchIf,
  construct,
  effect,
  functionReference,
  get,
  hole,
  isNull,
  nullOf,
  sequence,
  set,
  tee,
  unary,
} from "../program/tree.mjs";
import { EXN, areSubtypes, isSubtype } from "../program/types.mjs";
import { fuelled, isBounded, lookalikes } from "./calls.mjs";
import { throwsFreely } from "./exceptions.mjs";
import { countedLoop, counter, retryLoop } from "./loops.mjs";
import { consumeStack } from "./variables.mjs";

export const start = (type, callee) => new Node(OP.CONT_NEW, [type.ref], [callee], type);
export const bind = (from, to, operands) => new Node(OP.CONT_BIND, [to.ref], operands, from, to);
export const suspend = (tag, payload) => new Node(OP.SUSPEND, tag.results, payload, tag);

// A clause without a label is `(on tag switch)`.
export const resume = (type, operands, clauses) =>
  new Node(OP.RESUME, type.results, operands, [type], clauses);

// Boxes

export const variableBox = (variable) => ({
  type: variable.type.heap,
  read: () => get(variable),
  write: (value) => set(variable, value),
});

const findBox = (body, accepts) =>
  body.random.pickRecent([...body.world.boxes, ...body.boxes].filter(({ type }) => accepts(type)));

const take = ({ type, read, write }) => sequence([type.nullRef], [read(), write(nullOf(type))]);

// A statement that puts the value, which may be a hole, in a box; or null.
export function keep(body, value) {
  const { heap } = value.results[0];
  const box = findBox(body, (type) => type === heap);
  if (!box) return null;
  const saved = body.temporary(heap.nullRef);
  return sequence([], [set(saved, value), box.write(get(saved))]);
}

export function takeContinuation(body, type) {
  const box = findBox(body, (held) => isSubtype(held.nullRef, type));
  return box ? take(box) : null;
}

// Continuations

const endsWith = (list, end) =>
  list.length >= end.length && end.every((type, i) => type === list[list.length - end.length + i]);

function bound(body, from, to, make) {
  if (from === to && body.random.chance(0.9)) return make();
  const given = body.values(from.params.slice(0, from.params.length - to.params.length));
  return bind(from, to, [...given, make()]);
}

// Null at run time if the fuel has run out.
function fresh(body, type) {
  const { random, world } = body;
  const { signature } = type;
  const afforded = (targets, make) =>
    isBounded(body, targets) ? make() : fuelled(body, [type.nullRef], make);
  if (!type.isLinear) {
    return afforded(lookalikes(world, signature), () =>
      start(type, body.value(body.risky() ? signature.nullRef : signature.ref)),
    );
  }
  const fitting = world.starters.filter(({ params }) => endsWith(params, type.params));
  const starter = random.pick(fitting.filter((item) => item.body)) ?? random.pick(fitting);
  const own = starter.signature.continuation;
  return afforded([starter], () =>
    bound(body, own, type, () => start(own, functionReference(starter))),
  );
}

export function newContinuation(body, type) {
  const { continuations, linearTypes } = body.world;
  const heap = body.random.pick(
    [...continuations, ...linearTypes].filter((item) => isSubtype(item.nullRef, type)),
  );
  return heap ? fresh(body, heap) : null;
}

function unconsumed(body, type) {
  const { random } = body;
  if (type.isLinear ? random.chance(0.15) : body.risky()) return body.value(type.nullRef);
  return (random.chance(0.3) && takeContinuation(body, type.nullRef)) || fresh(body, type);
}

// The nodes of `make(local)` once the local holds the value, unless that is null.
function unlessNull(body, value, type, results, make) {
  const local = body.temporary(type.nullRef);
  if (!value.results[0].nullable || body.risky()) {
    return sequence(results, [set(local, value), ...make(local)]);
  }
  const leaves = () => results.map((result) => body.leaf(result));
  return body.choose(results, isNull(tee(local, value)), leaves, () => make(local));
}

// Resuming

function caught(body, tag) {
  const label = new Label([], [EXN.nullRef]);
  const raise = body.scoped(() => effect(OP.THROW, body.values(tag.params), tag));
  const attempt = construct(OP.TRY_TABLE, new Label([], []), [], [arm(null, [raise])]);
  attempt.second = [{ tag: null, withReference: true, label }];
  return block(label, [attempt, effect(OP.UNREACHABLE)]);
}

function resumeOrThrow(body, type, continuation, clauses) {
  const { random, world } = body;
  // Node crashes on throwing into a continuation that has parameters.
  const isSupported = body.has("SWITCH") || type.params.length === 0;
  const tag = isSupported && throwsFreely(body) && random.chance(0.3) && random.pick(world.tags);
  if (!tag) return resume(type, [...body.values(type.params), continuation], clauses);
  if (body.has("SWITCH") && body.has("EXNREF") && random.chance(0.5)) {
    const exception = body.risky() ? body.value(EXN.nullRef) : caught(body, tag);
    return new Node(OP.RESUME_THROW_REF, type.results, [exception, continuation], [type], clauses);
  }
  const operands = [...body.values(tag.params), continuation];
  return new Node(OP.RESUME_THROW, type.results, operands, [type, tag], clauses);
}

// What a handler does with the continuation in `local`. It leaves the answer.
function dispose(body, type, local, nesting) {
  const { random, world } = body;
  if (nesting < 2 && random.chance(0.5 - 0.3 * nesting)) {
    return [run(body, type, local, nesting + 1)];
  }
  const target = random.chance(0.5) ? type : world.readyType;
  const kept =
    random.chance(0.85) &&
    keep(
      body,
      bound(body, type, target, () => get(local)),
    );
  const reuse = nesting === 0 && body.risky() && run(body, type, local, 2);
  return [...(kept ? [kept] : []), ...(reuse ? [reuse] : body.values(type.results))];
}

function handler(body, { tag, type }, label, nesting) {
  const local = body.temporary(type.nullRef);
  const known = sequence([label.carries.at(-1)], [get(local)]);
  return [
    set(local, hole(type.nullRef)),
    ...consumeStack(body, label.carries.slice(0, tag.params.length)),
    ...body.statements(1),
    unlessNull(body, known, type, type.results, (held) => dispose(body, type, held, nesting)),
  ];
}

// Resumes the continuation in `local`, and leaves its results. `given` is a clause to include.
function run(body, type, local, nesting = 0, given = null) {
  const { random, world } = body;
  const isNeeded = () => type.isLinear && (!body.owner.isCoroutine || random.chance(0.6));
  const clauses = given ? [given] : [];
  if (world.switchTag && isNeeded()) clauses.push({ tag: world.switchTag, label: null });
  const done = new Label([], type.results);
  const nest = ([request, ...others]) => {
    if (!request) {
      const abandoned = random.chance(0.15) ? [body.value(world.valueType())] : [];
      const node = resumeOrThrow(body, type, get(local), random.shuffled(clauses));
      return [...abandoned, node, ...(abandoned.length > 0 ? [branch(done)] : [])];
    }
    const { tag } = request;
    const carried = [...tag.params, request.type.ref];
    const suits = ({ carries }) =>
      areSubtypes(carried, carries) && carries.at(-1).heap === request.type;
    const outer = random.chance(0.7) && body.target(suits);
    const isOpen = random.chance(0.4); // To other branches, which may bring a null.
    const wider = [...tag.params.map((item) => world.supertype(item)), request.type.nullRef];
    const label = outer || new Label([], isOpen ? wider : carried);
    clauses.push({ tag, label });
    if (outer) return nest(others);
    const attempt = () => [...nest(others), branch(done)];
    const nodes = isOpen ? body.within(label, attempt) : body.scoped(attempt);
    return [block(label, nodes), ...handler(body, request, label, nesting)];
  };
  const requests = world.requests.filter(({ tag }) => tag !== given?.tag && isNeeded());
  body.size -= requests.length;
  return block(
    done,
    body.within(done, () => nest(random.shuffled(requests))),
  );
}

// The node, as one that leaves `results`.
function leaving(body, results, node) {
  if (areSubtypes(node.results, results)) return node;
  return sequence(results, [node, ...consumeStack(body, node.results), ...body.values(results)]);
}

const runValue = (body, type, value) =>
  unlessNull(body, value, type, type.results, (local) => [run(body, type, local)]);

// A loop whose label is the handler.
function handlerLoop(body) {
  const { tag, type } = body.random.pick(body.world.requests);
  const trips = body.trips();
  if (trips < 2 || !body.has("MULTIVALUE")) return null;
  const { start: reset, step } = counter(body, trips);
  const exit = new Label([], type.results);
  const label = new Label([...tag.params, type.nullRef], type.results, true);
  const local = body.temporary(type.nullRef);
  const leaveIf = (condition) => [
    branchIf(
      exit,
      type.results.map((result) => body.leaf(result)),
      condition,
    ),
    ...type.results.map(() => effect(OP.DROP)),
  ];
  const operands = [...body.values(tag.params), unconsumed(body, type)];
  const iteration = () => [
    set(local, hole(type.nullRef)),
    ...consumeStack(body, tag.params),
    ...leaveIf(isNull(get(local))),
    ...leaveIf(unary("EQZ", step())),
    ...body.statements(1),
    run(body, type, local, 1, { tag, label }),
  ];
  const nodes = body.repeating(trips, () => body.scoped(iteration));
  return sequence(type.results, [...reset, block(exit, [block(label, nodes, operands)])]);
}

// A loop that resumes whatever its handlers have left in a local.
function scheduler(body) {
  const type = body.world.readyType;
  const trips = body.trips();
  if (trips < 2) return null;
  const box = variableBox(body.temporary(type.nullRef));
  const fill = box.write(unconsumed(body, type));
  body.boxes.push(box, box);
  const turn = () => [leaving(body, [], runValue(body, type, take(box)))];
  return sequence([], [fill, ...countedLoop(body, trips, turn)]);
}

export function resumption(body, results) {
  const { random, world } = body;
  const once = () => {
    const made = random.pick([...world.linearTypes, ...world.linearTypes, ...world.continuations]);
    const type = made.parent.kind && random.chance(0.5) ? made.parent : made;
    return runValue(body, type, unconsumed(body, made));
  };
  const retried = () => retryLoop(body, () => [leaving(body, [], once())]);
  const make = random.pick([once, once, retried, handlerLoop, scheduler]);
  return leaving(body, results, body.scoped(() => make(body)) ?? once());
}

// Suspending

function switchAway(body) {
  const { peerType: type, switchTag } = body.world;
  return unlessNull(body, unconsumed(body, type), type, type.params, (local) => {
    const operands = [...body.values(type.params.slice(0, -1)), get(local)];
    return [new Node(OP.SWITCH, type.params, operands, type, switchTag)];
  });
}

export function suspension(body, results) {
  const { random, world } = body;
  if (!body.owner.isCoroutine) return null;
  if (world.switchTag && random.chance(0.4)) return leaving(body, results, switchAway(body));
  const fitting = world.requests.filter(({ tag }) => areSubtypes(tag.results, results));
  const { tag } = (results.length > 0 && random.pick(fitting)) || random.pick(world.requests);
  return leaving(body, results, suspend(tag, body.values(tag.params)));
}
