// The command lines that real build tools give wasm-opt, each on a small module of their kind.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, emptyFolder, optimize, run } from "./harness.mjs";

// Each module's `run` takes 4 to 42.
const linear = (address = "i32") => `(module
  (import "env" "offset" (func $offset (result i32)))
  (memory (export "memory") ${address} 1)
  (table ${address} 2 funcref)
  (elem (${address}.const 1) $square)
  (global $__stack_pointer (mut ${address}) (${address}.const 4096))
  (data (${address}.const 1024) "\\18")
  (data (${address}.const 2048) "\\00\\20")
  (func $square (param i32) (result i32) (i32.mul (local.get 0) (local.get 0)))
  (func $emscripten_get_sbrk_ptr (export "emscripten_get_sbrk_ptr") (result ${address}) (${address}.const 2048))
  (func $run (export "run") (param i32) (result i32)
    (i32.add (call_indirect (param i32) (result i32) (local.get 0) (${address}.const 1))
             (i32.add (call $offset) (i32.load (${address}.const 1024))))))`;

const objects = (fields = "", addend = "(i32.const 24)") => `(module
  (rec (type $shape (sub (struct (field i32))))
       (type $square (sub $shape (struct (field i32) (field $unused f64)))))
  (import "env" "offset" (func $offset (result i32)))
  ${fields}
  (tag $negative)
  (func $area (@name "area <noInline>") (param (ref $shape)) (result i32)
    (if (i32.lt_s (struct.get $shape 0 (local.get 0)) (i32.const 0)) (then (throw $negative)))
    (i32.mul (struct.get $shape 0 (local.get 0)) (struct.get $square 0 (ref.cast (ref $square) (local.get 0)))))
  (func $run (export "run") (param i32) (result i32)
    try (result i32)
      (call $area (struct.new $square (local.get 0) (f64.const 1)))
    catch $negative
      (i32.const 0)
    end
    (i32.add (i32.add (call $offset) ${addend}))))`;

const LINEAR = optimize(linear(), "-g");
const WIDE = optimize(linear("i64"), "-g");
const OBJECTS = optimize(objects(), "-g");
const JAVA = objects(
  `(import "binaryen-intrinsics" "call.without.effects" (func $pure (param funcref) (result i32)))
   (func $size (@name "size_<once>_@Shapes") (result i32) (string.measure_wtf16 (string.const "${"x".repeat(24)}")))
   (elem declare func $size)`,
  "(call $pure (ref.func $size))",
);

const ABBREVIATIONS = { nt: "nontrapping-float-to-int", eh: "exception-handling", rt: "reference-types", bm: "bulk-memory" };
const enable = (names) => names.replace(/\S+/g, (name) => `--enable-${ABBREVIATIONS[name] ?? name}`);

const LINK = "--strip-target-features --post-emscripten";
const PROMISES = "--low-memory-unused --zero-filled-memory --pass-arg=directize-initial-contents-immutable";
const emscripten = (passes, features = "") =>
  `${passes} IN -o IN --mvp-features ${enable(`bm bulk-memory-opt call-indirect-overlong multivalue mutable-globals nt rt sign-ext ${features}`)}`;
const emcc = (before, after, features) => emscripten(`${before} ${LINK} -O2 ${PROMISES} ${after}`, features);

const DART = `${enable("gc rt multivalue eh nt sign-ext bm threads simd")} --no-inline=*<noInline>*`;
const OCAML = enable("gc multivalue eh rt tail-call bm nt strings");
const J2WASM = `${enable("eh gc rt sign-ext strings nt bm")} --closed-world --traps-never-happen IN -o IN`;
const [X, G, ONCE] = ["-O3 --cfp-reftest --optimize-j2cl", "--gufa --unsubtyping", "*_<once>_*"];

// A caller's input, and then each of its command lines. The last writes OUT, or else IN.
const CALLERS = {
  "wasm-pack": [LINEAR, "IN -o OUT -O"],
  Trunk: [LINEAR, `--output=OUT -O IN ${enable("rt")}`],
  "cargo-leptos": [LINEAR, `-Oz ${enable("bm nt")} IN -o IN`],
  Dioxus: [LINEAR, `IN -Oz -o OUT ${enable("rt bm mutable-globals nt threads")} --memory-packing --strip-debug`],
  clang: [LINEAR, "IN -O4 -o IN", "IN -Og -o IN"],
  TinyGo: [LINEAR, "--asyncify -Oz -g IN --output OUT"],
  ".NET": [LINEAR, `${enable("simd eh bm")} --strip-dwarf IN -o IN`],
  PackageToJS: [LINEAR, "--strip-dwarf --debuginfo -o T IN", "-Os --debuginfo -o OUT T"],
  carton: [LINEAR, `-Os ${enable("bm sign-ext")} IN -o OUT --debuginfo`],
  "ruby.wasm": [LINEAR, "--asyncify -O3 -g --pass-arg=asyncify-ignore-imports IN -o IN", "--strip-debug IN -o OUT"],
  "ruby.wasm, linked dynamically": [LINEAR, "--asyncify -O3 -g --pass-arg=asyncify-relocatable IN -o OUT"],
  CosmWasm: [LINEAR, "-Os IN -o OUT"],
  GHC: [LINEAR, "--experimental-new-eh --low-memory-unused --converge --gufa --flatten --rereloop -Oz IN -o OUT"],
  NEAR: [LINEAR, `-O ${enable("nt bm")} IN -o OUT`],
  Stellar: [LINEAR, `-Oz --converge -mvp ${enable("mutable-globals sign-ext bm")} IN -o OUT`],
  "cargo-contract": [LINEAR, `-Oz -mvp ${enable("sign-ext")} --signext-lowering --zero-filled-memory IN -o OUT`],
  "ic-wasm": [LINEAR, "-O3 IN -o OUT"],

  "emcc -O2": [LINEAR, emcc("", "")],
  "emcc -O2 -gsource-map": [LINEAR, emcc("", "-g --input-source-map=IN.map --output-source-map=IN.map")],
  "emcc -O3": [
    LINEAR,
    emscripten(`${LINK} -O3 ${PROMISES} --no-stack-ir`),
    emscripten("--minify-imports-and-exports-and-modules --optimize-level=3 --shrink-level=0 --optimize-stack-ir"),
  ],
  "emcc -sSIDE_MODULE": [LINEAR, emcc("", "--pass-arg=post-emscripten-side-module")],
  "emcc -sSAFE_HEAP": [LINEAR, emcc("--safe-heap", "")],
  "emcc -sEMULATE_FUNCTION_POINTER_CASTS": [LINEAR, emcc("", "--fpcast-emu --fast-math --ignore-implicit-traps")],
  "emcc -sAUTODEBUG": [LINEAR, emcc("", "--instrument-locals --log-execution --instrument-memory --legalize-js-interface")],
  "emcc -sASYNCIFY": [LINEAR, emcc("", "--asyncify --pass-arg=asyncify-propagate-addlist --pass-arg=asyncify-imports@env.offset,*.fd_sync")],
  "emcc -sMEMORY64=2": [WIDE, emcc("", "--memory64-lowering --table64-lowering", "memory64")],
  "emcc, for old browsers": [
    LINEAR,
    emcc("--signext-lowering --llvm-nontrapping-fptoint-lowering --llvm-memory-copy-fill-lowering", "--emit-exnref"),
    emscripten("--print-function-map"),
  ],

  dart2wasm: [
    OBJECTS,
    `${DART} --closed-world --traps-never-happen --type-unfinalizing -Os --type-ssa --gufa -Os --type-merging -Os
     --type-finalizing --minimize-rec-groups IN -o OUT -ism IN.map -osm IN.map -osu main.map -g`,
  ],
  "dart2wasm, with several modules": [OBJECTS, `${DART} --traps-never-happen -Os IN -o OUT`],
  Kotlin: [
    OBJECTS,
    `${enable("gc rt eh bm nt stack-switching multivalue")} --closed-world --no-inline=kotlin.wasm.internal.throwValue
     --no-inline=kotlin.wasm.internal.getKotlinException --inline-functions-with-loops --traps-never-happen --fast-math
     --type-ssa -O3 -O3 --gufa -O3 --type-merging -O3 -Oz IN -o OUT`,
  ],
  wasm_of_ocaml: [
    OBJECTS,
    `--emit-exnref -g ${OCAML} ${enable("multimemory stack-switching")} -O3 --skip-pass=inlining-optimizing
     --traps-never-happen --reorder-functions IN -o OUT --input-source-map IN.map --output-source-map OUT.map`,
  ],
  J2Wasm: [
    JAVA,
    `${J2WASM} --debuginfo -osm IN.map --no-inline=${ONCE} --merge-j2cl-itables ${X} ${G} ${X} ${X}`,
    `${J2WASM} --debuginfo -ism IN.map -osm IN.map --no-inline=${ONCE} --partial-inlining-ifs=4 -fimfs=25
     ${G} ${X} ${X} ${X} ${G} ${X} ${X}`,
    `${J2WASM} --enable-custom-descriptors -ism IN.map -osm IN.map --no-full-inline=${ONCE} --partial-inlining-ifs=4
     --intrinsic-lowering ${G} ${X} -O3 --optimize-j2cl --cfp-reftest --type-merging ${X} --string-lowering
     --remove-unused-module-elements --reorder-globals --type-finalizing --reorder-types
     --output-source-map-url main.map --symbolmap=symbols`,
  ],
  "J2Wasm, for development": [JAVA, `${J2WASM} --debuginfo --intrinsic-lowering --string-lowering --remove-unused-module-elements`],
};

// A host for whatever the passes import: any hook gives back its last argument.
function importsFor(module, oldNames) {
  const [strings] = WebAssembly.Module.customSections(module, "string.consts");
  const imports = {};
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
    const hook = /fault$/.test(name) ? () => assert.fail(name) : (...args) => args.at(-1);
    const value = () => {
      if (from === "string.const") return JSON.parse(Buffer.from(strings))[name];
      if (kind === "global") return new WebAssembly.Global({ value: "i32", mutable: true });
      return (oldNames.get(name) ?? name) === "offset" ? () => 2 : hook;
    };
    (imports[from] ??= {})[name] = value();
  }
  return imports;
}

for (const [caller, [input, ...lines]] of Object.entries(CALLERS)) {
  test(caller, () => {
    const cwd = emptyFolder();
    writeFileSync(join(cwd, "IN"), input);
    writeFileSync(join(cwd, "IN.map"), JSON.stringify({ version: 3, sources: [], names: [], mappings: "" }));
    const results = lines.map((line) => assertSuccess(run(line.match(/\S+/g), { cwd })));
    assert.deepEqual(results.flatMap(({ stderr }) => stderr || []), []);
    const renamings = [...results.at(-1).stdout.toString().matchAll(/^(.*) => (.*)$/gm)];
    const oldNames = new Map(renamings.map(([, before, after]) => [after, before]));

    const output = readFileSync(join(cwd, existsSync(join(cwd, "OUT")) ? "OUT" : "IN"));
    const module = new WebAssembly.Module(output, { builtins: ["js-string"] });
    const { exports } = new WebAssembly.Instance(module, importsFor(module, oldNames));
    assert.equal(exports[renamings.find(([, before]) => before === "run")?.[2] ?? "run"](4), 42);
  });
}

const words = (text) => text.match(/\S+/g);

test("every name of wasm-opt's for an optimization selects one", () => {
  const names = words(`
    avoid-reinterprets coalesce-locals coalesce-locals-learning code-folding code-pushing const-hoisting
    constraint-analysis dce dfo flatten heap2local heap-store-optimization licm local-cse local-subtyping merge-blocks
    merge-locals optimize-added-constants optimize-added-constants-propagate optimize-casts optimize-for-js
    optimize-instructions pick-load-signs precompute precompute-propagate remove-unused-brs remove-unused-names
    reorder-locals rereloop rse simplify-locals simplify-locals-nonesting simplify-locals-notee
    simplify-locals-nostructure simplify-locals-notee-nostructure ssa ssa-nomerge tuple-optimization untee vacuum
    dae dae-optimizing dae2 directize duplicate-function-elimination duplicate-import-elimination
    generate-global-effects discard-global-effects global-refining gsi gsi-desc-cast gufa gufa-cast-all gufa-optimizing
    inline-main inlining inlining-optimizing memory-packing merge-similar-functions minimize-rec-groups monomorphize
    monomorphize-always once-reduction optimize-j2cl outlining remove-unused-module-elements
    remove-unused-nonfunction-module-elements remove-unused-types reorder-functions reorder-globals signature-refining
    simplify-globals simplify-globals-optimizing string-gathering type-finalizing type-unfinalizing type-ssa unsubtyping
    abstract-type-refining cfp cfp-reftest gto merge-j2cl-itables reorder-types signature-pruning type-merging
    type-refining type-refining-gufa generate-stack-ir optimize-stack-ir no-stack-ir detect-features`);
  const output = optimize(OBJECTS, "--closed-world", ...names.map((name) => `--${name}`));
  assert.equal(new WebAssembly.Instance(new WebAssembly.Module(output), { env: { offset: () => 2 } }).exports.run(4), 42);
});

// Emscripten's last call has only this to undo the code that wasm-metadce writes.
test("--optimize-stack-ir alone runs the back end", () => {
  const copying = `(func (export "f") (param i32) (result i32) (local i32) (local.set 1 (local.get 0)) (local.get 1))`;
  const plain = `(func (export "f") (param i32) (result i32) (local.get 0))`;
  assert.deepEqual(optimize(copying, "--optimize-stack-ir"), optimize(plain));
});

test("wasm-opt's hidden passes are refused by name", () => {
  const names = words(`catch-pop-fixup deinstrument-branch-hints delete-branch-hints randomize-branch-hints
    experimental-type-generalizing remove-start reorder-globals-always reorder-types-for-testing`);
  for (const name of names) assertError(run([`--${name}`]), new RegExp(`pass '${name}' is not implemented`));
});
