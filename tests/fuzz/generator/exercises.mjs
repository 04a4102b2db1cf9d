// Exports with one purpose each, beside those with random bodies.
import { OP } from "../program/instructions.mjs";
import {
  apply,
  binary,
  branchIf,
  call,
  drop,
  effect,
  get,
  hole,
  i32,
  sequence,
  set,
} from "../program/tree.mjs";
import { ANY, I32, I64, V128 } from "../program/types.mjs";
import { algebraicProbe, unknownValue } from "./algebra.mjs";
import { memoryBurst } from "./aliasing.mjs";
import { Body } from "./body.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction, declareLocals } from "./functions.mjs";
import { atomicValue, load, store } from "./memory.mjs";
import { operator, unguarded, wideArithmetic } from "./numbers.mjs";
import { arrayFromSegment, bulkArrayWrite } from "./objects.mjs";
import { observe, observeLocal, setGlobal, transform } from "./variables.mjs";

// A trap ends its export, so most traps are in short exports of their own. The result that may trap
// is unused, or is needed only after other effects or on one side of a branch.
export function defineHazard(world) {
  const { random } = world;
  const owner = declareFunction(world, { params: [I32], results: [] });
  const body = new Body(world, owner, { size: 8, risk: 0.5 });
  body.publish(owner.locals[0]);
  const nodes = declareLocals(body, 2);
  const type = world.valueType();
  const hazard =
    (random.chance(0.5) && (type.heap ? null : load(body, type))) ||
    (random.chance(0.5) ? unguarded(body, random.pick(world.trapping)) : body.value(type));
  const saved = body.temporary(hazard.results[0].heap ? type : hazard.results[0]);
  const effects = () => [random.pick([setGlobal, store, observeLocal])(body) ?? body.statement()];
  nodes.push(
    ...random.pick([
      () => [drop(hazard)],
      () => [memoryBurst(body) ?? drop(hazard)],
      () => [set(saved, hazard), ...effects(), observe(body, transform(body, get(saved)))],
      () => [
        set(saved, hazard),
        body.choose([], body.condition(), () => [observe(body, get(saved))]),
      ],
    ])(),
    ...effects(),
  );
  owner.body = sequence([], nodes);
  exportEntity(world, "functions", owner);
}

// A ring of tail calls that goes round more often than a stack has frames.
export function defineTailCalls(world) {
  const { random } = world;
  const ring = random.list(2, 3, () => declareFunction(world, { params: [I32], results: [I32] }));
  ring.forEach((owner, i) => {
    const [count] = owner.locals;
    const onward = effect(
      OP.RETURN_CALL,
      [binary("SUB", get(count), i32(1))],
      ring[(i + 1) % ring.length],
    );
    const leave = drop(branchIf(owner.label, [get(count)], binary("LE_S", get(count), i32(0))));
    const guard = drop(branchIf(owner.label, [get(count)], apply(OP.I32_EQZ, get(count))));
    const checks = [random.chance(0.5) && guard, (i === 0 || random.chance(0.5)) && leave];
    owner.body = sequence([I32], [...checks.filter(Boolean), onward]);
  });
  const entry = declareFunction(world, { params: [], results: [I32] });
  const rounds = privateGlobal(world, i32(40000));
  entry.body = sequence([I32], [call(ring[0], [get(rounds)]), set(rounds, i32(3))]);
  exportEntity(world, "functions", entry);
}

// An export with nothing but expressions for peephole rules to work on.
export function defineProbe(world) {
  const owner = declareFunction(world, { params: [], results: [] });
  owner.body = algebraicProbe(new Body(world, owner, { size: 0 }), null, 14);
  exportEntity(world, "functions", owner);
}

// Some proposals have more instructions than random bodies would get through.
const SAMPLERS = {
  SIMD: (body) => operator(body, body.random.pick([V128, V128, V128, V128, I32])),
  THREADS: (body) => atomicValue(body, body.random.pick([I32, I64])),
  WIDE_ARITHMETIC: (body) => wideArithmetic(body, I64),
  GC: (body) => (body.random.chance(0.5) ? bulkArrayWrite(body) : arrayFromSegment(body, ANY.ref)),
};

export function defineSampler(world) {
  const { random, features } = world;
  const samplers = Object.keys(SAMPLERS).filter((feature) => features.has(feature));
  if (samplers.length === 0) return;
  const owner = declareFunction(world, { params: [], results: [] });
  const body = new Body(world, owner, { size: 0 });
  const locals = declareLocals(body, 5);
  const samples = random.list(10, 16, () => SAMPLERS[random.pick(samplers)](body)).filter(Boolean);
  const uses = samples.map((node) => (node.results.length > 0 ? observe(body, node) : node));
  owner.body = sequence([], [...locals, ...uses]);
  exportEntity(world, "functions", owner);
}

// An export that calls what nothing else does.
export function defineDriver(world) {
  const { random } = world;
  const owner = declareFunction(world, { params: [], results: [] });
  const body = new Body(world, owner, { size: 0 });
  const argument = (type) =>
    type.heap || random.chance(0.3) ? body.leaf(type) : unknownValue(world, type);
  const forgotten = world.functions.filter(
    (item) => !item.isEntry && !item.isCalled && !item.isCoroutine && random.chance(0.85),
  );
  forgotten.sort((a, b) => a.mayThrow - b.mayThrow);
  owner.body = sequence(
    [],
    forgotten.flatMap((callee) => [
      call(
        callee,
        callee.params.map((type, i) => callee.fixedArguments?.[i] ?? argument(type)),
      ),
      ...callee.results.toReversed().map((type) => observe(body, hole(type))),
    ]),
  );
  for (const global of world.globals.filter((item) => item.isWritten && !item.isWriteOnly)) {
    if (random.chance(0.7)) owner.body.operands.push(observe(body, get(global)));
  }
  owner.body.operands.unshift(observe(body, get(world.checksum)));
  exportEntity(world, "functions", owner);
}
