// Table instructions. A table with `slots` never changes; any other holds only values of `holds`.
import { OP } from "../program/instructions.mjs";
import { Node, constant, effect } from "../program/tree.mjs";
import { FUNC, I32, isSubtype } from "../program/types.mjs";
import { asI32, masked, range, usableSize } from "./memory.mjs";
import { observe } from "./variables.mjs";

export const TABLE_SIZE = 8;

export function tableIndex(body, table) {
  const limit = body.risky() ? 2 * TABLE_SIZE : TABLE_SIZE;
  return body.random.chance(0.5)
    ? constant(table.address, body.random.below(limit))
    : masked(body, table.address, limit - 1);
}

export function tableGet(body, type) {
  const table = body.random.pick(body.world.tables.filter((item) => isSubtype(item.type, type)));
  return table ? new Node(OP.TABLE_GET, [table.type], [tableIndex(body, table)], table) : null;
}

export function tableSize(body, type) {
  const table = type === I32 && body.random.pick(body.world.tables);
  return table ? asI32(new Node(OP.TABLE_SIZE, [table.address], [], table)) : null;
}

const changingTable = (body) => body.random.pick(body.world.tables.filter((table) => !table.slots));

// Without typed references, only `ref.func` is known to give a function of the right type.
const itemFor = (body, table) =>
  table.signature && !body.has("GC")
    ? body.world.initializer(table.holds)
    : body.value(table.holds);

export function writeTable(body) {
  const { random } = body;
  const table = changingTable(body);
  if (!table) return null;
  const choice = random.below(6);
  if (choice < 4)
    return effect(OP.TABLE_SET, [tableIndex(body, table), itemFor(body, table)], table);
  if (choice < 5 && table.maximum) {
    const operands = [itemFor(body, table), constant(table.address, random.below(3))];
    return observe(body, new Node(OP.TABLE_GROW, [table.address], operands, table));
  }
  const [start, length] = range(body, TABLE_SIZE, table.address);
  return effect(OP.TABLE_FILL, [start, itemFor(body, table), length], table);
}

export function copyIntoTable(body) {
  const { random, world } = body;
  const table = changingTable(body);
  if (!table) return null;
  const start = constant(table.address, random.below(TABLE_SIZE / 2));
  const segment =
    random.chance(0.5) &&
    random.pick(
      world.program.elements.filter(
        (item) =>
          isSubtype(item.holds, table.holds) && isSubtype(item.type ?? FUNC.nullRef, table.type),
      ),
    );
  if (!segment) {
    return effect(
      OP.TABLE_COPY,
      [start, ...range(body, TABLE_SIZE / 2, table.address)],
      table,
      table,
    );
  }
  const size = usableSize(body, segment, Math.min(segment.items.length, TABLE_SIZE / 2));
  return effect(OP.TABLE_INIT, [start, ...range(body, size)], segment, table);
}

export function dropElements(body) {
  const segment = body.random.pick(body.world.program.elements);
  const isSafe = segment && (segment.offset || segment.isDropped || body.risky());
  return isSafe ? effect(OP.ELEM_DROP, [], segment) : null;
}
