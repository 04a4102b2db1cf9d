// Constants, as bits. A program draws most of its integers from a small palette and its
// neighbours, and feeds the same numbers in at run time, so comparisons meet their boundaries.
import { constant } from "../program/tree.mjs";
import { F32, F64, I32, I64, V128 } from "../program/types.mjs";

const POWERS = [1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 24, 30, 31, 31, 32, 32, 33, 48, 56, 62, 63, 63];
const COUNTS = [0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 33, 48, 56, 63, 64, 65, -1].map(BigInt);
const FLOATS = [
  0,
  0,
  1,
  1,
  2,
  0.5,
  1.5,
  2.5,
  3,
  4,
  10,
  0.1,
  255,
  2 ** 23,
  2 ** 24 + 1,
  2 ** 31,
  2 ** 32,
  2 ** 53,
  2 ** 63,
  2 ** 64,
  2 ** 127,
  2 ** -127,
  2 ** -149,
  2 ** 1023,
  2 ** -1074,
  Infinity,
];
const NANS = new Map([
  [F32, [0x7fc00000n, 0xffc00000n, 0x7fa00000n, 0xff800001n, 0x7fc12345n]],
  [F64, [0x7ff8n << 48n, 0xfff8n << 48n, 0x7ff4n << 48n, (0xfffn << 52n) + 1n, (1n << 63n) - 1n]],
]);

const view = new DataView(new ArrayBuffer(8));

export function floatBits(type, value) {
  if (type === F32) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return type === F32 ? BigInt(view.getUint32(0)) : view.getBigUint64(0);
}

export const float = (type, value) => constant(type, floatBits(type, value));
export const canonicalNaN = (type) => NANS.get(type)[0];

function edgeInteger(random) {
  const power = 1n << BigInt(random.pick(POWERS));
  switch (random.below(8)) {
    case 0:
      return power;
    case 1:
      return power - 1n;
    case 2:
      return -power;
    case 3:
      return (power - 1n) << BigInt(random.pick(POWERS));
    case 4:
      return random.bits64();
    case 5:
      return BigInt(random.between(-1, 1));
    default:
      return BigInt(random.between(-4, 12));
  }
}

export const makePalette = (random) => [0n, ...random.list(4, 7, () => edgeInteger(random))];

export function integerBits({ random, palette }) {
  const base = random.pick(palette);
  switch (random.below(12)) {
    case 0:
      return base + 1n;
    case 1:
      return base - 1n;
    case 2:
      return random.chance(0.5) ? -base : ~base;
    case 3:
    case 4:
      return BigInt(random.between(-1, 2));
    case 5:
    case 6:
      return edgeInteger(random);
    default:
      return base;
  }
}

export const shiftCount = ({ random }) =>
  random.chance(0.7) ? random.pick(COUNTS) : BigInt(random.below(64));

function edgeFloat(random, type) {
  if (random.chance(0.08)) return random.pick(NANS.get(type));
  const magnitude = random.chance(0.8) ? random.pick(FLOATS) : random.below(4000) / 16;
  const bits = floatBits(type, random.chance(0.3) ? -magnitude : magnitude);
  return magnitude !== 0 && random.chance(0.05) ? bits - 1n : bits;
}

// A quiet NaN, a signalling one, both zeros and two others.
export const awkwardFloats = (random, type) => [
  NANS.get(type)[0],
  NANS.get(type)[2],
  floatBits(type, 0),
  floatBits(type, -0),
  edgeFloat(random, type),
  edgeFloat(random, type),
];

function vectorBits(world) {
  const { random } = world;
  const lane = random.pick([8, 16, 32, 64, F32, F64]);
  const width = lane === F32 ? 32 : lane === F64 ? 64 : lane;
  const next = () => (lane === width ? integerBits(world) : edgeFloat(random, lane));
  const repeated = random.chance(0.4) ? next() : null;
  let bits = 0n;
  for (let filled = 0; filled < 128; filled += width) {
    bits = (bits << BigInt(width)) | BigInt.asUintN(width, repeated ?? next());
  }
  return bits;
}

export function numberBits(world, type) {
  if (type === I32 || type === I64) return integerBits(world);
  return type === V128 ? vectorBits(world) : edgeFloat(world.random, type);
}

// Marks a constant that neither safety nor termination depends on.
export const ARBITRARY = Symbol("arbitrary");

export function arbitraryConstant(world, type) {
  const node = constant(type, numberBits(world, type));
  node.second = ARBITRARY;
  return node;
}
