// The npm package, as a project sees it. $NPM_PROJECT names one that has it installed; without that,
// a package is laid out around the program.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterEach, describe, test } from "node:test";
import { PROGRAM, SAMPLE_PATH, emptyFolder, instantiate, optimize as native, run, sample, sectionKeys } from "../cli/harness.mjs";
import { OTHER_TOOLS } from "../cli/tool_names.mjs";

const PLATFORM = `${process.platform}-${process.arch}`;

function layOutProject() {
  const project = emptyFolder();
  const assemble = (name, platform) =>
    execFileSync(process.execPath, [join(import.meta.dirname, "../../src/packaging/npm/assemble.mjs"), join(project, "node_modules", name), platform]);
  assemble("wasm-opt-c", "wasi");
  assemble(`wasm-opt-c-${PLATFORM}`, PLATFORM);
  fs.symlinkSync(PROGRAM, join(project, `node_modules/wasm-opt-c-${PLATFORM}/wasm-opt-c`));
  return project;
}

const require = createRequire(join(process.env.NPM_PROJECT ?? layOutProject(), "index.js"));
const { default: binaryen, ...named } = await import(require.resolve("wasm-opt-c"));
const { optimize, optimizeSync } = named;

const input = sample();
const INVALID = "(module (func i32.add))";
const assertBytes = (actual, expected) => assert.deepEqual(Buffer.from(actual), expected);
const exportsOf = (bytes) => Object.keys(instantiate(bytes));

/** Returns what `action` wrote to a stream of this process. */
function written(context, stream, action) {
  const { mock } = context.mock.method(stream, "write", () => true);
  action();
  mock.restore();
  return mock.calls.map((call) => call.arguments[0]).join("");
}

describe("the commands", () => {
  const script = (name) => require.resolve(`wasm-opt-c/bin/${name}`);
  const command = (name, args, options) => spawnSync(process.execPath, [script(name), ...args], options);

  test("take relative and absolute paths, and streams", () => {
    const cwd = join(emptyFolder(), "日本語 の");
    fs.mkdirSync(cwd);
    const { status, stderr } = command("wasm-opt-c", ["-O2", SAMPLE_PATH, "-o", "../出力.wasm"], { cwd });
    assert.deepEqual([status, stderr.toString()], [0, ""]);
    assertBytes(fs.readFileSync(join(cwd, "../出力.wasm")), native(input, "-O2"));
    assertBytes(command("wasm-opt", ["-Oz", "-o", "-"], { input }).stdout, native(input, "-Oz"));
  });

  test("have each tool's name", () => {
    for (const tool of OTHER_TOOLS) assert.match(command(tool, ["--version"]).stdout.toString(), new RegExp(`^${tool} version`));
    assert.deepEqual(Object.keys(require("wasm-opt-c/package.json").bin), ["wasm-opt-c", "wasm-opt", ...OTHER_TOOLS]);
  });

  test("fail as the program does", () => {
    const { status, stderr } = command("wasm-opt-c", ["-O2"], { input: INVALID });
    assert.deepEqual([status, stderr.toString()], [1, run(["-O2"], { input: INVALID }).stderr]);
  });

  test("say which of Binaryen's they lack", () => {
    const { status, stderr } = command("wasm2js", []);
    assert.equal(status, 1);
    assert.match(stderr.toString(), /stands in for binaryen, has no wasm2js/);
  });

  test("end by a signal, and take the program with them", async () => {
    const child = spawn(process.execPath, [script("wasm-opt-c"), "-O2"]);
    // More than a pipe holds, so the program has started once this is written. It waits for the rest.
    await new Promise((resolve) => child.stdin.write(Buffer.alloc(4 << 20), resolve));
    child.kill("SIGTERM");
    assert.deepEqual(await once(child, "close"), [null, "SIGTERM"]);
  });
});

describe("optimize", () => {
  test("gives the program's bytes, in a buffer of their own", async () => {
    const results = [optimizeSync(input, ["-O2"]), ...(await Promise.all([optimize(input, ["-O2"]), optimize(input, ["-O2"])]))];
    for (const result of results) assertBytes(result.buffer, native(input, "-O2"));
    assertBytes(await optimize(input), native(input, "-O"));
  });

  test("takes a part of a buffer, a whole one, or text", () => {
    const padded = new Uint8Array([9, ...input, 9]);
    for (const form of [padded.subarray(1, -1), padded.slice(1, -1).buffer, fs.readFileSync(SAMPLE_PATH, "utf8")]) {
      assertBytes(optimizeSync(form, ["-O1"]), native(input, "-O1"));
    }
  });

  test("leaves the caller's thread free", async () => {
    let hasTurned = false;
    setImmediate(() => (hasTurned = true));
    await optimize(input);
    assert.ok(hasTurned);
  });

  test("throws the program's message", async () => {
    const message = run([], { input: INVALID }).stderr.trimEnd();
    assert.throws(() => optimizeSync(INVALID), { message });
    await assert.rejects(optimize(INVALID), { message });
    await assert.rejects(optimize(input, ["--vacum"]), /--vacuum/);
    await assert.rejects(optimize(input, ["--version"]), /no module is written/);
    await assert.rejects(optimize(input, "-O2"), TypeError);
    await assert.rejects(optimize(undefined), TypeError);
  });

  test("keeps printed text and warnings out of the module", (context) => {
    const check = (...args) => () => assertBytes(optimizeSync(input, args), native(input));
    assert.match(written(context, process.stdout, check("--print")), /^\(module/);
    assert.match(written(context, process.stderr, check("--remove-exports=absent")), /warning/);
  });

  test("leaves no file behind", async (context) => {
    const { mock } = context.mock.method(fs, "mkdtempSync");
    await Promise.allSettled([optimize(input), optimize(INVALID), optimize(undefined)]);
    assert.deepEqual(mock.calls.map(({ result }) => fs.existsSync(result)), [false, false, false]);
  });
});

describe("Binaryen's interface", () => {
  const { Features } = binaryen;

  afterEach(() => {
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(1);
    binaryen.setDebugInfo(false);
    binaryen.clearPassArguments();
  });

  function optimized(module) {
    module.optimize();
    return module.emitBinary();
  }

  test("is the same by default, by name and by require", () => {
    assert.equal(require("wasm-opt-c"), binaryen);
    for (const name of Object.keys(binaryen)) assert.equal(named[name], binaryen[name], name);
  });

  test("the levels choose the passes", () => {
    assertBytes(optimized(binaryen.readBinary(input)), native(input, "-Os"));
    for (const [level, shrinkLevel, flag] of [[0, 0, "-O0"], [3, 0, "-O3"], [2, 2, "-Oz"]]) {
      binaryen.setOptimizeLevel(level);
      binaryen.setShrinkLevel(shrinkLevel);
      assertBytes(optimized(binaryen.readBinary(input)), native(input, flag));
    }
  });

  test("names last until the module is written", () => {
    const module = binaryen.readBinary(input);
    assert.ok(!sectionKeys(Buffer.from(optimized(module))).includes("name"));
    binaryen.setDebugInfo(true);
    assertBytes(module.emitBinary(), native(input, "-Os", "-g"));
    assert.equal(module.emitText(), native(input, "-Os", "-g", "-S").toString());
  });

  test("DWARF stays only if it is wanted", () => {
    const bytes = fs.readFileSync(join(import.meta.dirname, "../debuginfo/trap-dwarf4.wasm"));
    assertBytes(optimized(binaryen.readBinary(bytes)), native(bytes, "-Os"));
    binaryen.setDebugInfo(true);
    assert.ok(sectionKeys(Buffer.from(optimized(binaryen.readBinary(bytes)))).includes(".debug_line"));
  });

  test("an assumption reaches the passes", () => {
    const text = '(memory 1) (func (export "f") (param i32) (result i32) (i32.load (i32.add (local.get 0) (i32.const 8))))';
    assert.notDeepEqual(native(text, "-Os", "-lmu"), native(text, "-Os"));
    binaryen.setLowMemoryUnused(true);
    const bytes = optimized(binaryen.parseText(text));
    binaryen.setLowMemoryUnused(false);
    assertBytes(bytes, native(text, "-Os", "-lmu"));
  });

  test("passes run by name, with their arguments", () => {
    const module = binaryen.parseText('(func $a (export "a")) (func $b (export "b"))');
    assert.throws(() => module.runPasses(["vacum"]), /vacuum/);
    binaryen.setPassArgument("extract-function", "b");
    module.runPasses(["vacuum", "extract-function"]);
    assert.deepEqual(exportsOf(module.emitBinary()), ["b"]);
    binaryen.setPassArgument("extract-function", null);
    assert.equal(binaryen.getPassArgument("extract-function"), null);
  });

  test("one export is removed, and never another", () => {
    const module = binaryen.parseText('(func (export "a") (export "@b") (export "c") (export "*") (export "a,c"))');
    for (const name of ["a", "@b", "absent"]) module.removeExport(name);
    for (const name of ["*", "a,c"]) assert.throws(() => module.removeExport(name), /has no way to remove/);
    assert.deepEqual(exportsOf(module.emitBinary()), ["c", "*", "a,c"]);
  });

  test("features are read, set and checked", (context) => {
    const module = binaryen.parseText("(func (param i32) (result i32) (i32.extend8_s (local.get 0)))");
    assert.equal(module.getFeatures(), Features.SignExt);
    assert.equal(module.validate(), 1);
    module.setFeatures(Features.All);
    module.optimize();
    assert.deepEqual([module.getFeatures(), module.validate()], [Features.All, 1]);

    const needy = binaryen.parseText("(func (result v128) (v128.const i64x2 0 0))");
    needy.setFeatures(Features.MVP);
    assert.match(written(context, process.stderr, () => assert.equal(needy.validate(), 0)), /simd/);
  });

  test("what is lacking says so", async () => {
    const module = await binaryen.readBinary(input);
    for (const use of [
      () => new binaryen.Module(),
      () => binaryen.i32,
      () => binaryen.createType([]),
      () => module.optimizeFunction("f"),
      () => module.emitBinary("out.map"),
    ]) {
      assert.throws(use, /wasm-opt-c, which stands in for binaryen, has no /);
    }
    module.dispose();
    assert.throws(module.emitBinary, /disposed/);
  });
});
