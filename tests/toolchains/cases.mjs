// Each case builds in a workshop and runs the result. It throws, or returns any note for the report.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { basename, join } from "node:path";
import { generateGraph } from "../cli/graphs.mjs";
import { attempt } from "./tools.mjs";
import { source } from "./workshop.mjs";

const OUTPUTS = {
  "workout.c": "9de0b1ec 4400.516 42\n",
  "threads.c": "20007 10001 10001 3\n",
  "sleeper.c": "2936250000233 1\n",
  "casts.c": "42 4.5\n",
  "wide.c": "2a00000054 21 caught\n",
  "exceptions.cpp": "~0 ~1 ~2 ~3 42\n",
  "main_module.c": "side 42\n",
  "shapes.dart": "{triangles: 107.5, squares: 220.0} too large\n",
};

// Emscripten.

function buildAndRun(shop, program, ...flags) {
  shop.emcc(source(program), ...flags, "-o", "main.cjs");
  assert.equal(shop.node("main.cjs"), OUTPUTS[program]);
}

const emcc = (program, ...flags) => (shop) => buildAndRun(shop, program, ...flags);

const through = (tool, program, ...flags) => (shop) => {
  buildAndRun(shop, program, ...flags);
  shop.assertCalled(tool);
};

const finalized = (...args) => through("wasm-emscripten-finalize", ...args);

const smallerAt = (level) => (shop) => {
  const [ours, theirs] = [shop, shop.withBinaryen()].map((side) => {
    buildAndRun(side, "workout.c", level);
    return side.sizeOf("main.wasm");
  });
  if (level !== "-O2") shop.assertCalled("wasm-metadce");
  const note = `${ours} bytes, ${(ours / theirs).toFixed(3)} of wasm-opt's ${theirs}`;
  assert(!shop.program || ours < theirs, note);
  return note;
};

function evaluatesConstructors(shop) {
  buildAndRun(shop, "workout.c", "-O2", "-sEVAL_CTORS");
  shop.assertCalled("wasm-ctor-eval");
  const secondEntry = Buffer.from("96300777", "hex");
  assert(readFileSync(shop.path("main.wasm")).includes(secondEntry), "the CRC table is not in the data");
}

const linksDynamically = (...flags) => (shop) => {
  shop.emcc(source("side_module.c"), ...flags, "-sSIDE_MODULE", "-o", "side.wasm");
  buildAndRun(shop, "main_module.c", ...flags, "-sMAIN_MODULE=2", "side.wasm");
};

function checksStack(shop) {
  finalized("workout.c", "-O2", "-sSTACK_OVERFLOW_CHECK=2")(shop);
  shop.emcc(source("overflow.c"), "-O2", "-sSTACK_OVERFLOW_CHECK=2", "-o", "main.cjs");
  assert.match(attempt(process.execPath, [shop.path("main.cjs")]).stderr, /stack overflow \(Attempt to set SP/);
}

// The profile is taken before `main`, so all that it needs is loaded later.
const TAKE_PROFILE = `Module["onRuntimeInitialized"] = () => {
  const write = wasmExports["__write_profile"];
  if (!write) return;
  const size = write(0, 0);
  const address = _malloc(size);
  write(address, size);
  fs.writeFileSync("profile.data", HEAPU8.subarray(address, address + size));
};`;

function splits(shop) {
  writeFileSync(shop.path("profile.js"), TAKE_PROFILE);
  const flags = ["-O3", "-sSPLIT_MODULE", "-Wno-experimental", "-sEXPORTED_FUNCTIONS=_main,_malloc"];
  through("wasm-split", "workout.c", ...flags, "--pre-js", "profile.js")(shop);
  const features = ["bulk-memory", "nontrapping-float-to-int"].map((name) => `--enable-${name}`);
  const outputs = ["-o1", "main.wasm", "-o2", "main.deferred.wasm"];
  shop.tool("wasm-split", "main.wasm.orig", ...features, "--profile=profile.data", "--export-prefix=%", ...outputs);
  const { stdout, stderr } = attempt(process.execPath, ["main.cjs"], { cwd: shop.folder });
  assert.equal(stdout, OUTPUTS["workout.c"], stderr);
  assert.match(stderr, /instantiated deferred module/);
  return `${shop.sizeOf("main.wasm")} of ${shop.sizeOf("main.wasm.orig")} bytes load first`;
}

function keepsBinaryensExports(shop) {
  const count = 200;
  const sides = [shop, shop.withBinaryen()];
  for (let seed = 1; seed <= count; seed++) {
    const { text, nodes } = generateGraph(seed, 4 + (seed % 40));
    const [ours, theirs] = sides.map((side) => {
      writeFileSync(side.path("in.wat"), text);
      writeFileSync(side.path("graph.json"), JSON.stringify(nodes));
      side.tool("wasm-metadce", "in.wat", "-f", "graph.json", "-o", "out.wasm");
      return WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(side.path("out.wasm"))));
    });
    assert.deepEqual(ours, theirs, `seed ${seed}`);
  }
  return `${count} graphs`;
}

// Stack traces.

const offsetsIn = (trace) => [...trace.matchAll(/wasm-function\[\d+\]:(0x\w+)/g)].map((match) => match[1]);

const markedPlaces = (program) =>
  readFileSync(source(program), "utf8")
    .split("\n")
    .flatMap((line, index) => (line.endsWith("// In the trace.") ? [`${program}:${index + 1}`] : []));

function assertTrace(program, places) {
  const marked = markedPlaces(program);
  assert.deepEqual(places.filter((place) => place.startsWith(program)).slice(0, marked.length), marked);
}

const symbolizes = (format, ...flags) => (shop) => {
  shop.emcc(source("trap.c"), "-O2", ...flags, "-o", "main.cjs");
  const { stderr } = attempt(process.execPath, [shop.path("main.cjs")]);
  const places = offsetsIn(stderr).map((offset) => {
    const answer = shop.emscripten("emsymbolizer", "-s", format, "main.wasm", offset);
    return basename(answer.split("\n")[1]).replace(/:\d+$/, "");
  });
  assertTrace("trap.c", places);
  buildAndRun(shop, "workout.c", "-O2", ...flags);
};

// Other toolchains.

const RUN_WASI = `
  const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
  const module = new WebAssembly.Module(fs.readFileSync("main.wasm"));
  wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;

const clang = (level) => (shop) => {
  shop.clang(source("workout.c"), level, "-o", "main.wasm");
  assert.equal(shop.node("-e", RUN_WASI), OUTPUTS["workout.c"]);
};

// A WASI 0.2 command: the program, the adapter and the glue between them are four core modules.
function optimizesComponent(shop) {
  shop.clang(source("workout.c"), "-O1", "-o", "core.wasm");
  shop.node(shop.tools.jco, "new", "core.wasm", "--wasi-command", "-o", "before.wasm");
  shop.optimize("-Oz", "before.wasm", "-o", "after.wasm");
  assert.equal(shop.node(shop.tools.jco, "run", "after.wasm"), OUTPUTS["workout.c"]);
  assert(shop.sizeOf("after.wasm") < shop.sizeOf("before.wasm"));
}

const RUN_DART = `
  import { readFileSync } from "node:fs";
  import { compile } from "./main.mjs";
  (await (await compile(readFileSync("main.wasm"))).instantiate({})).invokeMain();`;

// Returns the stack trace.
function buildAndRunDart(shop, ...flags) {
  shop.dart(source("shapes.dart"), ...flags, "-o", "main.wasm");
  writeFileSync(shop.path("run.mjs"), RUN_DART);
  const [firstLine, ...trace] = shop.node("run.mjs").split(/(?<=\n)/);
  assert.equal(firstLine, OUTPUTS["shapes.dart"]);
  return trace.join("");
}

function mapsDart(shop) {
  const trace = buildAndRunDart(shop);
  const map = new SourceMap(JSON.parse(readFileSync(shop.path("main.wasm.map"), "utf8")));
  const entries = offsetsIn(trace).map((offset) => map.findEntry(0, Number(offset)));
  assertTrace("shapes.dart", entries.map((entry) => `${basename(entry.originalSource ?? "")}:${entry.originalLine + 1}`));
}

// A second engine.

function corpusModules() {
  const root = join(import.meta.dirname, "../../../shared/corpus");
  const listed = (manifest, base) =>
    base && existsSync(join(root, manifest))
      ? JSON.parse(readFileSync(join(root, manifest), "utf8")).map((entry) => ({ ...entry, path: join(base, entry.file) }))
      : [];
  return [...listed("modules-built.json", root), ...listed("modules-npm.json", process.env.CORPUS_NPM)];
}

function compilesInJavaScriptCore(shop, { maxMegabytes }) {
  const compile = (path) =>
    attempt(shop.tools.bun, ["-e", "new WebAssembly.Module(await Bun.file(process.argv[1]).bytes())", path]);
  shop.clang(source("workout.c"), "-O1", "-o", "workout.wasm");
  const modules = [{ path: shop.path("workout.wasm"), features: [] }, ...corpusModules()].filter(
    ({ path }) => readFileSync(path).length <= maxMegabytes * 1e6 && compile(path).status === 0,
  );
  assert(modules.length > 0, "it accepts no input");
  for (const { path, features, release_args, extra_args } of modules) {
    shop.optimize(path, ...features, ...(release_args ?? [...(extra_args ?? []), "-Oz"]), "-o", "after.wasm");
    const { status, stderr } = compile(shop.path("after.wasm"));
    assert.equal(status, 0, `${path}: ${stderr}`);
  }
  return `${modules.length} modules`;
}

// Go.

function runGo(shop, release, system, module) {
  if (system === "wasip1") return shop.node(join(import.meta.dirname, "wasi.mjs"), module);
  const hosts = ["lib", "misc"].map((folder) => join(shop.tools.go(release), folder, "wasm/wasm_exec_node.js"));
  return shop.node(hosts.find(existsSync), module);
}

const keepsGoRunning = (release, system, ...flags) => (shop) => {
  shop.go(release, system, "build", "-C", source("go"), ...flags, "-o", shop.path("main.wasm"));
  const expected = runGo(shop, release, system, "main.wasm");
  assert.match(expected, /^done$/m);
  for (const [input, output, ...args] of [
    ["main.wasm", "alone.wasm", "--fuzz-exec"],
    ["main.wasm", "fast.wasm", "-O3"],
    ["main.wasm", "small.wasm", "-Oz", "--fuzz-exec"],
    ["alone.wasm", "alone-again.wasm", "-O1"],
    ["small.wasm", "small-again.wasm", "-O1"],
  ]) {
    shop.optimize(input, "--all-features", "--assume-go", ...args, "-o", output);
    assert.equal(runGo(shop, release, system, output), expected, output);
  }
  shop.optimize("main.wasm", "--all-features", "-O3", "-o", "plain.wasm");
  const ratio = shop.sizeOf("fast.wasm") / shop.sizeOf("plain.wasm");
  assert(ratio < 0.9, `the flag leaves ${ratio} of the size`);
  return `${ratio.toFixed(3)} of the size without the flag`;
};

export const CASES = {
  "emcc-O2": smallerAt("-O2"),
  "emcc-O3": smallerAt("-O3"),
  "emcc-Os": smallerAt("-Os"),
  "emcc-Oz": smallerAt("-Oz"),
  "emcc-asyncify": finalized("sleeper.c", "-O2", "-sASYNCIFY"),
  "emcc-asyncify-only": emcc("sleeper.c", "-O3", "-sASYNCIFY", "-sASYNCIFY_ONLY=main,__original_main,descend,nap"),
  "emcc-no-bigint": finalized("wide.c", "-O3", "-sWASM_BIGINT=0"),
  "emcc-dyncalls": finalized("wide.c", "-O2", "-sDYNCALLS"),
  "emcc-stack-check": checksStack,
  "emcc-eval-ctors": evaluatesConstructors,
  "emcc-safe-heap": emcc("workout.c", "-O2", "-sSAFE_HEAP"),
  "emcc-casts": emcc("casts.c", "-O2", "-sEMULATE_FUNCTION_POINTER_CASTS"),
  "emcc-dwarf": symbolizes("dwarf", "-g"),
  "emcc-source-map": symbolizes("sourcemap", "-gsource-map"),
  "emcc-exceptions": emcc("exceptions.cpp", "-O2", "-fwasm-exceptions", "-lc++abi", "-lunwind"),
  "emcc-pthread": emcc("threads.c", "-O2", "-pthread", "-sPROXY_TO_PTHREAD", "-sEXIT_RUNTIME"),
  "emcc-memory64": emcc("workout.c", "-O2", "-sMEMORY64=2"),
  "emcc-old-browser": emcc("workout.c", "-O2", "-sMIN_SAFARI_VERSION=120000"),
  "emcc-side-module": linksDynamically("-O2"),
  "emcc-main-module": linksDynamically("-O3", "-sWASM_BIGINT=0", "-sSTACK_OVERFLOW_CHECK=2", "-sASSERTIONS=0"),
  "emcc-split": splits,
  "metadce-graphs": keepsBinaryensExports,
  "clang-O2": clang("-O2"),
  "clang-Og": clang("-Og"),
  "component": optimizesComponent,
  "dart": (shop) => void buildAndRunDart(shop, "--no-source-maps"),
  "dart-source-map": mapsDart,
  "go-1.21-wasip1": keepsGoRunning("1.21", "wasip1"),
  "go-1.21-js": keepsGoRunning("1.21", "js"),
  "go-1.26-wasip1": keepsGoRunning("1.26", "wasip1", "-ldflags=-s -w"),
  "go-1.26-js": keepsGoRunning("1.26", "js"),
  "go-reactor": keepsGoRunning("1.26", "wasip1", "-buildmode=c-shared"),
  "go-unoptimized": keepsGoRunning("1.26", "wasip1", "-gcflags=-N -l -d=maymorestack=runtime.mayMoreStackMove"),
  "javascriptcore": compilesInJavaScriptCore,
};
