// On generated programs: a split module behaves as the whole, and a merged one as its inputs.
// For more of them: node tests/cli/link_properties.test.mjs COUNT [FIRST_SEED [FEATURE...]]

import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "../fuzz/generator/generate.mjs";
import { Random } from "../fuzz/generator/random.mjs";
import { difference, execute, runsInNode } from "../fuzz/harness/engine.mjs";
import { encode } from "../fuzz/program/encode.mjs";
import { instantiate } from "./harness.mjs";
import { folderWith, placeholders } from "./linking.mjs";

const [COUNT = 25, FIRST = 0] = process.argv.slice(2, 4).map(Number);
const neededFeatures = process.argv.slice(4); // As the generator names them: STACK_SWITCHING, say.
const PARTS = ["a", "b", "c"];

function* programs() {
  for (let seed = FIRST; seed < FIRST + COUNT; seed++) {
    const program = generate(seed, { neededFeatures });
    if (runsInNode(program)) yield [seed, program];
  }
}

function assertSame(seed, program, before, bytes, lowering) {
  const after = execute(program, bytes, { lowering });
  assert.equal(before.failure ?? after.failure ?? difference(before, after), null, `seed ${seed}`);
}

// No secondary can load while the primary is being instantiated.
function exportStart(program) {
  if (program.start) program.exports.unshift({ name: "start", kind: "functions", entity: program.start });
  program.start = null;
}

function randomManifest(random, program) {
  const homes = program.functions.filter((entity) => !entity.import).map(() => random.pick([null, ...PARTS]));
  const section = (part) => [part, ...[...homes.keys()].filter((position) => homes[position] === part)].join("\n");
  return PARTS.map(section).join("\n\n");
}

test("a split module behaves as the whole, and so do its parts when merged in any order", () => {
  for (const [seed, program] of programs()) {
    const random = new Random(seed);
    exportStart(program);
    const folder = folderWith({ whole: encode(program), manifest: randomManifest(random, program) });
    const before = execute(program, folder.read("whole"), {});
    // The host would see new slots in a table that it shares.
    const sharesTable = program.tables[0]?.import || program.exports.some(({ kind }) => kind === "tables");
    const split = ["whole", "--multi-split", "--manifest=manifest", "-o", "primary.wasm", "--export-prefix=%"];
    if (sharesTable) split.push("--enable-reference-types");

    folder.split(...split);
    const primary = folder.read("primary.wasm");
    assertSame(seed, program, before, primary, {
      imports: (imports) => ({ ...imports, ...placeholders(new WebAssembly.Module(primary), assert.fail) }),
      exports(exports) {
        for (const part of PARTS) instantiate(folder.read(`${part}.wasm`), { primary: exports });
        return exports;
      },
    });

    folder.split(...split, "--no-placeholders");
    folder.merge(...random.shuffled(["primary", ...PARTS]).flatMap((name) => [`${name}.wasm`, name]), "-o", "merged");
    assertSame(seed, program, before, folder.read("merged"));
  }
});

test("a program behaves the same when it is instrumented, and when it is merged after another", () => {
  let other = null;
  for (const [seed, program] of programs()) {
    const folder = folderWith({ program: encode(program) });
    let hostImports;
    const before = execute(program, folder.read("program"), { lowering: { imports: (all) => (hostImports = all) } });
    folder.split("program", "--instrument", "-o", "instrumented");
    assertSame(seed, program, before, folder.read("instrumented"));

    if (other && runsInNode({ features: program.features.union(other.features) })) {
      folder.write("other", other.bytes);
      folder.merge("other", "other", "program", "program", "--enable-multimemory", "-o", "merged");
      assertSame(seed, program, before, folder.read("merged"), { imports: (all) => ({ ...all, other: other.imports }) });
    }

    // It only has to take up indices, and to be instantiated.
    if (before.trace[1] === "trap") continue;
    exportStart(program);
    for (const item of program.exports) item.name = `other ${item.name}`;
    for (const kind of ["functions", "tables", "memories", "globals", "tags"]) {
      for (const entity of program[kind]) entity.module ??= "other";
    }
    other = { bytes: encode(program), features: program.features, imports: hostImports.fuzz };
  }
});
