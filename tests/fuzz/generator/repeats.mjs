// A long number that is spelled often enough for `--pool-constants`, in places that suit it or not.
import { OP } from "../program/instructions.mjs";
import { apply, binary, constant, get } from "../program/tree.mjs";
import { I32, I64 } from "../program/types.mjs";
import { exportEntity } from "./entities.mjs";
import { declareFunction } from "./functions.mjs";
import { mix } from "./variables.mjs";

export function defineLongNumbers(world) {
  const { random, program } = world;
  const bits = random.list(1, 2, () => 0x100000 + random.below(1 << 29));
  const user = declareFunction(world, { params: [I32], results: [I32] });
  const use = () => {
    const operator = random.pick(["ADD", "XOR", "MUL", "REM_U"]);
    const argument = get(user.locals[0]);
    if (random.chance(0.5)) return binary(operator, argument, constant(I32, random.pick(bits)));
    const wide = apply(OP.I64_EXTEND_I32_S, argument);
    return apply(OP.I32_WRAP_I64, binary(operator, wide, constant(I64, random.pick(bits))));
  };
  user.body = random.list(30, 60, use).reduce(mix);
  exportEntity(world, "functions", user, `numbers${program.exports.length}`);
  program.hasLongNumbers = true;
}
