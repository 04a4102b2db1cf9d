// More functions, globals and types than one byte can number, so that their order matters.
import { OP } from "../program/instructions.mjs";
import { apply, binary, call, get, i32, i64, sequence, set } from "../program/tree.mjs";
import { I32, I64 } from "../program/types.mjs";
import { exportEntity, privateGlobal } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { mix } from "./variables.mjs";

const narrowed = (node) => (node.results[0] === I64 ? apply(OP.I32_WRAP_I64, node) : node);

function callMember(random, member) {
  const argument = (type) => (type === I64 ? i64 : i32)(random.below(9));
  return call(member, member.params.map(argument));
}

// Members of one shape differ in their constants, their globals and their callees.
function defineMember(world, shape, global, callee) {
  const { random } = world;
  const params = Array.from(shape.toString(2).slice(1), (bit) => (bit === "1" ? I64 : I32));
  const member = declareFunction(world, { params, results: [I32] });
  const constants = Array.from({ length: 1 + (shape % 12) }, () => i32(random.below(4) << 20));
  const parts = [get(global), ...member.locals.map(get).map(narrowed), ...constants];
  if (shape % 2 === 0 && callee) parts.push(callMember(random, callee));
  member.body = sequence([I32], [set(global, parts.reduce(mix)), get(global)]);
  return member;
}

export function defineCrowd(world) {
  const { random, features } = world;
  const size = random.between(130, 200);
  const shapeCount = random.pick([3, 30, 400]);
  const mayReadGlobals = features.has("GC") && random.chance(0.5);
  const shared = random.chance(0.5) && privateGlobal(world, i32(1));
  const imported = { isGlobal: true, type: I32, mutable: false, import: "crowd" };
  world.program.globals.push(imported);
  const members = [];
  for (let i = 0; i < size; i++) {
    let initializer = i32(i);
    if (random.chance(0.05)) {
      initializer = get(imported);
    } else if (mayReadGlobals && random.chance(0.3)) {
      const origin = Object.assign(privateGlobal(world, initializer), { mutable: false });
      if (random.chance(0.5)) exportEntity(world, "globals", origin);
      initializer = get(origin);
    }
    const global = shared || privateGlobal(world, initializer);
    const callee = random.pick(members.slice(0, 3));
    members.push(defineMember(world, 1 + random.below(shapeCount), global, callee));
  }
  const favourites = random.list(20, 60, () => random.pick(members.slice(-6)));
  const calls = [...members, ...members, ...favourites].map((item) => callMember(random, item));
  const entry = declareFunction(world, { params: [], results: [I32] });
  const sum = { type: I32, isGlobal: false };
  entry.locals.push(sum);
  const steps = random.shuffled(calls).map((node) => set(sum, binary("ADD", node, get(sum))));
  entry.body = sequence([I32], [...steps, get(sum)]);
  exportEntity(world, "functions", entry);
}
