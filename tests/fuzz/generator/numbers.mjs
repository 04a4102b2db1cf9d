// Numeric and vector operators, straight from the instruction table.
//
// An engine may give an arithmetic NaN any sign and payload. A scalar is made canonical where its
// bits could show; a vector, whose lanes have no type, as soon as it is computed.
import { OP, typed } from "../program/instructions.mjs";
import {
  Node,
  apply,
  binary,
  constant,
  get,
  hole,
  i32,
  select,
  sequence,
  tee,
  unary,
} from "../program/tree.mjs";
import { F32, F64, I32, I64, V128, isFloat } from "../program/types.mjs";
import { canonicalNaN, float, shiftCount } from "./constants.mjs";

const SHOWS_FLOAT_BITS = /REINTERPRET_F|COPYSIGN|SPLAT|REPLACE_LANE/;
const KEEPS_FLOAT_BITS = /^F\d\d_(CONST|LOAD|REINTERPRET|CONVERT)/;
const VECTOR_ARITHMETIC =
  /^F\d\dX\d_(?!(EQ|NE|[LG][TE]|PMIN|PMAX|ABS|NEG|SPLAT|CONVERT.*|.*_LANE)$)/;

export const isOperator = (op) =>
  op.results.length === 1 && op.operands.length > 0 && !op.shape.startsWith("ACCESS");

function hidingNaN(node) {
  node.hidesNaN = true;
  return node;
}

function hasExactBits(node) {
  if (/^F\d\d_(NEG|ABS|COPYSIGN)$/.test(node.op?.name)) return hasExactBits(node.operands[0]);
  return KEEPS_FLOAT_BITS.test(node.op?.name);
}

// The value, with the same bits in every engine.
export function determinate(body, value) {
  const [type] = value.results;
  if (!isFloat(type) || hasExactBits(value)) return value;
  const x = body.temporary(type);
  const isOrdered = binary("EQ", get(x), get(x));
  return hidingNaN(select(type, tee(x, value), constant(type, canonicalNaN(type)), isOrdered));
}

function determinateLanes(body, value) {
  const x = body.temporary(V128);
  const isSingle = value.op.name.startsWith("F32");
  const isOrdered = apply(isSingle ? OP.F32X4_EQ : OP.F64X2_EQ, get(x), get(x));
  const filler = isSingle
    ? apply(OP.I32X4_SPLAT, i32(canonicalNaN(F32)))
    : apply(OP.I64X2_SPLAT, constant(I64, canonicalNaN(F64)));
  return hidingNaN(apply(OP.V128_BITSELECT, tee(x, value), filler, isOrdered));
}

// Neither 0 nor -1.
export function safeDivisor(body, type) {
  const { random } = body;
  if (random.chance(0.6)) {
    const power = 1n << BigInt(random.between(1, type === I32 ? 31 : 63));
    return constant(type, random.pick([1n, 2n, 3n, 7n, 8n, 10n, -2n, -3n, power, power, -power]));
  }
  const small = binary("AND", body.value(type), constant(type, random.pick([7, 0xff, 0x7fffffff])));
  return binary("OR", small, constant(type, random.pick([1, 2, 16])));
}

function division(body, op) {
  const [type] = op.results;
  const dividend = body.value(type);
  if (body.random.chance(0.75)) {
    const byMinusOne = !op.name.endsWith("DIV_S") && body.random.chance(0.1);
    return apply(op, dividend, byMinusOne ? constant(type, -1) : safeDivisor(body, type));
  }
  // Only the branch keeps this one from trapping.
  const divisor = body.temporary(type);
  const isPositive = binary("GT_S", tee(divisor, body.value(type)), constant(type, 0));
  return body.choose(
    [type],
    isPositive,
    () => [apply(op, dividend, get(divisor))],
    () => [body.leaf(type)],
  );
}

function truncation(body, op) {
  const [type] = op.operands;
  const x = body.temporary(type);
  const magnitude = (value) => (op.name.endsWith("_U") ? unary("ABS", value) : value);
  const fits = binary("LT", unary("ABS", tee(x, body.value(type))), float(type, 2 ** 31));
  return body.choose(
    op.results,
    fits,
    () => [apply(op, magnitude(get(x)))],
    () => [body.leaf(op.results[0])],
  );
}

// A division or a truncation whose operands are often just the ones that trap.
export function unguarded(body, op) {
  const [type] = op.operands;
  if (op.operands.length === 1) return apply(op, body.value(type));
  const often = (bits) =>
    body.random.pick([
      () => constant(type, bits),
      () => select(type, constant(type, bits), body.leaf(type), body.condition()),
      () => body.value(type),
    ])();
  return apply(
    op,
    often(type === I32 ? 1n << 31n : 1n << 63n),
    often(body.random.pick([0, -1, -1])),
  );
}

function laneImmediate(random, op) {
  if (op.shape === "LANE") return random.below(op.extent);
  if (op.shape !== "SHUFFLE") return null;
  const start = random.chance(0.3) ? random.pick([0, 8, 16]) : null;
  const lanes = random.list(16, 16, (lane) => (start === null ? random.below(32) : start + lane));
  return lanes.reduceRight((bits, lane) => (bits << 8n) | BigInt(lane), 0n);
}

export function operator(body, type) {
  const { random } = body;
  const op = random.pick(random.pick(body.world.operators.get(type)));
  if (op.traits.has("TRAPS")) {
    if (body.risky()) return unguarded(body, op);
    return op.operands.length === 2 ? division(body, op) : truncation(body, op);
  }
  const operands = op.operands.map((operand) => body.value(operand));
  const last = operands.length - 1;
  if (last === 1 && op.operands[0] === op.operands[1] && random.chance(0.08)) {
    operands[1] = operands[0];
  } else if (/_(SH[LR]|ROT)/.test(op.name) && random.chance(0.6)) {
    operands[1] = constant(op.operands[1], shiftCount(body.world));
  }
  if (SHOWS_FLOAT_BITS.test(op.name)) operands[last] = determinate(body, operands[last]);
  const node = new Node(op, op.results, operands, laneImmediate(random, op));
  return VECTOR_ARITHMETIC.test(op.name) ? determinateLanes(body, node) : node;
}

// Arithmetic quietens a NaN, and the quiet bit is one that every engine agrees on.
export function quietBit(body, type) {
  if ((type !== I32 && type !== I64) || body.world.program.allowsFastMath) return null;
  const source = type === I32 ? F32 : F64;
  const bits = apply(typed(type, `REINTERPRET_${source.name}`), floatIdentity(body, source));
  return hidingNaN(binary("AND", bits, constant(type, canonicalNaN(source))));
}

// What would be x, or -x, if floats were real numbers.
export function floatIdentity(body, type, operand = null) {
  if (!isFloat(type)) return null;
  const { random } = body;
  const x = operand ?? body.value(type);
  const operation = random.pick([
    "ADD",
    "SUB",
    "MUL",
    "DIV",
    "ADD",
    "SUB",
    "MUL",
    "DIV",
    "MIN",
    "MAX",
  ]);
  const number = float(
    type,
    random.pick(/MUL|DIV/.test(operation) ? [1, 1, -1, 0, 2, 0.5, 3] : [0, -0, 1]),
  );
  switch (random.below(6)) {
    case 0:
      return binary(operation, number, x);
    case 1:
      return unary(random.pick(["NEG", "ABS"]), unary(random.pick(["NEG", "ABS"]), x));
    case 2:
      return binary(operation, body.leaf(type), unary("NEG", x));
    case 3:
      return type === F32
        ? apply(OP.F32_DEMOTE_F64, apply(OP.F64_PROMOTE_F32, x))
        : apply(OP.F64_PROMOTE_F32, apply(OP.F32_DEMOTE_F64, x));
    default:
      return binary(operation, x, number);
  }
}

export function wideArithmetic(body, type) {
  if (type !== I64) return null;
  const op = body.random.pick([OP.I64_ADD128, OP.I64_SUB128, OP.I64_MUL_WIDE_S, OP.I64_MUL_WIDE_U]);
  const operands = body.values(Array(op.name.endsWith("128") ? 4 : 2).fill(I64));
  const pair = new Node(op, [I64, I64], operands);
  return sequence([I64], [pair, binary("SUB", hole(I64), hole(I64))]);
}
