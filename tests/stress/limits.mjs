#!/usr/bin/env node
// Checks that a small file which asks for too much is refused, with the reason.
//
//   node tests/stress/limits.mjs TOOL

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

import { binary, bytes, leb, repeat, section, sized, vector } from "./shapes/parts.mjs";

const HUGE = leb(0xffffffff);
const I32 = [0x7f];
const UNREACHABLE = [0x00];

// Type 0 is that of every function, type 1 has 10,000 results, and type 2 is an array.
const withBodies = (count, ...code) =>
  binary(
    section(1, [3, 0x60, 0, 0], [0x60, 0], vector(10000, I32), [0x5e], I32, [0]),
    section(3, vector(count, [0])),
    section(10, vector(count, sized(...code, [0x0b]))),
  );
const WIDE_BLOCK = [0x02, 1, ...UNREACHABLE, 0x0b];

const cases = [
  ...[1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 13].map((id) => [binary(section(id, HUGE)), /out of bounds|unexpected end|inconsistent/]),
  [binary(section(1, [1, 0x4e], HUGE)), /out of bounds|unexpected end/],
  [binary(section(9, [1, 1, 0], HUGE)), /out of bounds|unexpected end/],
  [binary(section(12, HUGE)), /inconsistent/],
  [withBodies(1, [0, 0x41, 0, 0x0e], HUGE), /out of bounds|unexpected end/],
  [binary(section(1, [1, 0x60], vector(10001, I32), [0])), /too many parameters.*limit of 10000\b/],
  [binary(section(1, [1, 0x60, 0], vector(10001, I32))), /too many results.*limit of 10000\b/],
  [binary(section(1, [1, 0x5f], vector(65536, [...I32, 0]))), /too many fields.*limit of 65535/],
  [binary(section(5, vector(10001, [0, 0]))), /limit of 10000\b/],
  [withBodies(1, [0], UNREACHABLE, [0xfb, 8, 2], leb(65536)), /limit of 65535/],
  [withBodies(1, [1], HUGE, I32), /too many locals.*limit of 1000000\b/],
  [withBodies(251, [1], leb(1000000), I32), /too many locals.*together.*limit of 250000000/],
  [withBodies(1, [0], repeat(1001, WIDE_BLOCK)), /too many values on the stack.*limit of 10000000/],
  [withBodies(1, [0], repeat(1001, bytes(WIDE_BLOCK, UNREACHABLE))), /too many values in wide signatures: \d+/],
  [withBodies(1001, [0], WIDE_BLOCK, UNREACHABLE), /too many values in wide signatures.*together/],
];

for (const [input, reason] of cases) {
  const { status, stdout, stderr } = spawnSync(process.argv[2], ["-", "-all", "-O2", "-o", "-"], { input });
  assert.match(String(stderr), reason);
  assert.deepEqual([status, stdout.length], [1, 0]);
}
console.log(`${cases.length} refused`);
