// The fuzzer's own tests: it reaches every instruction, and it finds and reduces a miscompilation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "./generator/generate.mjs";
import { Reducer } from "./harness/reduce.mjs";
import { trial } from "./harness/trial.mjs";
import { encode } from "./program/encode.mjs";
import { INSTRUCTIONS, OP } from "./program/instructions.mjs";
import { walk } from "./program/tree.mjs";

const bodies = (program) => program.functions.flatMap((owner) => owner.body ?? []);

// An optimizer whose pass `--bad` turns every i32.xor into an i32.or.
function faultyOptimizer(program) {
  const run = (words) => {
    const { encoding } = OP.I32_XOR;
    if (words.includes("--bad")) OP.I32_XOR.encoding = OP.I32_OR.encoding;
    const output = encode(program);
    OP.I32_XOR.encoding = encoding;
    return { error: "", output };
  };
  return { passes: ["bad", "good"], run };
}

test("a seed decides the program", () => {
  assert.deepEqual(encode(generate(7)), encode(generate(7)));
  assert.notDeepEqual(encode(generate(7)), encode(generate(8)));
});

test("every instruction is generated", () => {
  const missing = new Set(INSTRUCTIONS.filter((op) => op !== OP.END));
  for (let seed = 0; seed < 20000 && missing.size > 0; seed++) {
    for (const { op } of walk(bodies(generate(seed)))) missing.delete(op);
  }
  assert.deepEqual(
    [...missing].map((op) => op.name),
    [],
  );
});

test("a miscompilation is found and reduced", async () => {
  const words = ["--good", "--bad", "--closed-world"];
  const sizes = [];
  for (let seed = 0; seed < 40 && sizes.length < 3; seed++) {
    const program = generate(seed);
    const optimizer = faultyOptimizer(program);
    assert.equal(await trial(optimizer, program, encode(program), ["--good"]), null);
    const finding = await trial(optimizer, program, encode(program), words);
    if (!finding) continue;
    assert.equal(finding.kind, "node: difference");
    const reducer = new Reducer(optimizer, program, words, finding);
    await reducer.shrink();
    assert.deepEqual(reducer.words, ["--bad"]);
    sizes.push(reducer.bytes.length);
    assert.ok(walk(bodies(program)).some(({ op }) => op === OP.I32_XOR));
  }
  assert.equal(sizes.length, 3, "too few programs showed the fault");
  // Blind edits can stop at a local minimum, so the median counts.
  assert.ok(sizes.toSorted((a, b) => a - b)[1] < 200, `${sizes} bytes are left`);
});
