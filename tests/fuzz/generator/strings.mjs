// The stringref instructions. A string is made, passes through locals, a global and control flow,
// and ends as a number, so the host never sees one.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  binary,
  conditional,
  get,
  i32,
  nullOf,
  select,
  sequence,
  set,
  tee,
} from "../program/tree.mjs";
import { ARRAY, EXTERN, Heap, I16, I31, I32, I8, STRING } from "../program/types.mjs";
import { privateGlobal } from "./entities.mjs";

const TEXTS = ["a", "ab", "b", "ab", "zero\0", "é€", "😀!", 'quote"\\'];
const CAPACITY = 8; // Of an array, and of the global, which would otherwise double in a loop.

const making = (op, ...operands) => new Node(op, [STRING.ref], operands);
const counting = (op, ...operands) => new Node(op, [I32], operands);
const masked = (body, mask) => binary("AND", body.value(I32), i32(mask));
const head = (text, length) => making(OP.STRING_SLICE, text, i32(0), i32(length));

const literal = ({ random, program }) =>
  new Node(OP.STRING_CONST, [STRING.ref], [], random.pick(program.strings));

export function defineStrings(world) {
  const { random, program } = world;
  const arrayOf = (type) => {
    const heap = new Heap({ kind: "array", parent: ARRAY, fields: [{ type, mutable: true }] });
    program.groups.push([heap]);
    return heap;
  };
  program.strings = random.list(1, 4, () => ({ text: random.pick(TEXTS) }));
  program.unitArray = arrayOf(I16);
  const codecs = [[program.unitArray, OP.STRING_NEW_WTF16, OP.STRING_ENCODE_WTF16]];
  if (world.features.has("UTF8"))
    codecs.push([arrayOf(I8), OP.STRING_NEW_UTF8, OP.STRING_ENCODE_UTF8]);
  world.strings = { codecs, global: privateGlobal(world, literal(world)) };
}

// Decodes an array before and after a string is written into it.
function throughArray(body, text) {
  const [heap, decode, encode] = body.random.pick(body.world.strings.codecs);
  const array = body.temporary(heap.nullRef);
  const filled = new Node(OP.ARRAY_NEW, [heap.ref], [body.value(I32), i32(CAPACITY)], heap);
  const decoded = (end) => making(decode, get(array), i32(0), end);
  const written = counting(encode, head(text(), 2), get(array), i32(body.risky() ? CAPACITY : 0));
  const whole = () => decoded(i32(CAPACITY));
  const joined = (first, second) => making(OP.STRING_CONCAT, first, second);
  return sequence(
    [STRING.ref],
    [set(array, filled), joined(whole(), joined(decoded(written), whole()))],
  );
}

function string(body, depth = 2) {
  const { random, world } = body;
  const text = () => string(body, depth - 1);
  const leaves = [() => literal(world), () => get(world.strings.global)];
  const others = [
    () => making(OP.STRING_CONCAT, text(), text()),
    () => making(OP.STRING_SLICE, text(), masked(body, 3), masked(body, 7)),
    () => making(OP.STRING_FROM_CODE_POINT, body.risky() ? body.value(I32) : masked(body, 0x1ffff)),
    () =>
      making(
        OP.STRING_AS_WTF16,
        tee(body.temporary(STRING.nullRef), body.risky() ? nullOf(STRING) : text()),
      ),
    () => select(STRING.ref, text(), text(), body.condition()),
    () => conditional(new Label([], [STRING.ref]), [body.condition()], [text()], [text()]),
    () => throughArray(body, text),
  ];
  return random.pick(depth === 0 ? leaves : [...leaves, ...others])();
}

export function stringValue(body, type) {
  if (type !== I32) return null;
  const { random } = body;
  const text = () => string(body);
  const orElse = (other) => select(EXTERN.nullRef, text(), other, body.condition());
  const boxed = () => new Node(OP.EXTERN_CONVERT_ANY, [EXTERN.ref], [body.value(I31.ref)]);
  const padded = () =>
    body.risky() ? text() : making(OP.STRING_CONCAT, text(), literal(body.world));
  const measures = [OP.STRING_LENGTH, OP.STRING_MEASURE_WTF16];
  if (body.has("UTF8")) measures.push(OP.STRING_MEASURE_UTF8);
  return random.pick([
    () => counting(random.pick(measures), body.risky() ? orElse(boxed()) : text()),
    () => counting(OP.STRING_EQ, orElse(nullOf(EXTERN)), text()),
    () => counting(OP.STRING_COMPARE, text(), text()),
    () => counting(OP.STRING_TEST, orElse(random.chance(0.5) ? boxed() : nullOf(EXTERN))),
    () => counting(OP.STRING_GET_CODEUNIT, padded(), i32(0)),
  ])();
}

export const setString = (body) => set(body.world.strings.global, head(string(body), CAPACITY));
