// wasm-split. link_properties.test.mjs tries it on generated programs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { locator, trapOffsets } from "../debuginfo/maps.mjs";
import { NAMES, contentsOf, customSection, instantiate, moduleOf, nameSubsection, namesOf, optimize, repeat, sized } from "./harness.mjs";
import { assertRefused, folderWith, placeholders } from "./linking.mjs";

const sample = (name) => readFileSync(join(import.meta.dirname, "../samples/split", name));
const PROFILE = sample("app.profile");
const app = (files) => folderWith({ app: sample("app.wasm"), profile: PROFILE, manifest: sample("app.manifest"), ...files });
const TWO_WAY = ["-o1", "primary", "-o2", "deferred.wasm"];
const MULTI_WAY = ["--multi-split", "--manifest", "manifest", "-o", "primary"];

const times = (profile) => [...new Uint32Array(Uint8Array.from(profile.subarray(8)).buffer)];
const withTimes = (...values) => Buffer.concat([PROFILE.subarray(0, 8), Buffer.from(Uint32Array.from(values).buffer)]);
const defined = (folder, name) => [...folder.text(name).matchAll(/^ {2}\(func \$([^\s)]+)/gm)].map((match) => match[1]);

// As Emscripten's loader does.
function loadLazily(folder, env = { log() {} }) {
  const loaded = [];
  const onCall = (name, slot, operands) => {
    loaded.push(name);
    instantiate(folder.read(`${name}.wasm`), { primary: exports });
    const table = exports.__indirect_function_table ?? env.__indirect_function_table;
    const base = env.__table_base ?? 0;
    return table.get(typeof base === "bigint" ? BigInt(slot) + base : slot + base)(...operands);
  };
  const module = new WebAssembly.Module(folder.read("primary"));
  const { exports } = new WebAssembly.Instance(module, { env, ...placeholders(module, onCall) });
  return { exports, loaded };
}

function takeProfile({ __write_profile: write, ...exports }, address = 64) {
  const memory = exports.memory ?? exports["profile-memory"];
  const size = write(address, 0);
  assert.equal(write(address, size - 1), size);
  assert.ok(new Uint8Array(memory.buffer, Number(address), size).every((byte) => byte === 0));
  assert.equal(write(address, size), size);
  return Buffer.from(new Uint8Array(memory.buffer, Number(address), size));
}

test("the stored profile is what an instrumented module writes, and is as the manual says", () => {
  const folder = app();
  folder.split("--instrument", "app", "-o", "out");
  const exports = instantiate(folder.read("out"), { env: { log() {} } });
  exports.main(0);
  exports.main(0);
  assert.deepEqual(takeProfile(exports), PROFILE);
  assert.deepEqual(times(PROFILE), [0, 2, 1, 0, 0]);

  const file = sample("app.wasm");
  const words = new BigUint64Array(Math.ceil(file.length / 8));
  new Uint8Array(words.buffer).set(file);
  const takeIn = (hash, word) => {
    const product = BigInt.asUintN(64, (hash ^ word) * 0x9e3779b97f4a7c15n);
    return product ^ (product >> 32n);
  };
  assert.equal(PROFILE.readBigUInt64LE(), [...words, BigInt(file.length)].reduce(takeIn, 0n));
});

test("marks can be in memory, whatever memories the module has", () => {
  const functions = (read) => `(func (export "f") (result i32) ${read}) (func (export "g"))`;
  const modules = [
    [functions("i32.const 1")],
    [`(memory 1) (data (i32.const 9) "\\01") ${functions("(i32.mul (memory.size) (i32.load (i32.const 9)))")}`],
    [`(memory i64 1) (data (i64.const 9) "\\01") ${functions("(i32.load (i64.const 9))")}`, 64n],
  ];
  for (const [module, address] of modules) {
    for (const storage of ["-q", "--in-memory", "--in-secondary-memory"]) {
      const folder = folderWith({ module });
      folder.split("--instrument", storage, "module", "-o", "out");
      const marks = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
      const exports = instantiate(folder.read("out"), { env: { "profile-data": marks } });
      assert.equal(exports.f(), 1);
      assert.deepEqual(times(takeProfile(exports, address)), [1, 0]);
      assert.equal(new Uint8Array(marks.buffer)[0], Number(storage === "--in-secondary-memory"));
    }
  }
});

test("profiles are merged and printed", () => {
  const folder = app({ other: withTimes(3, 1, 2, 0, 0) });
  folder.split("--merge-profiles", "profile", "other", "-o", "profile");
  assert.deepEqual(folder.read("profile"), withTimes(3, 1, 1, 0, 0));
  assert.equal(
    folder.split("--print-profile=profile", "app").stdout.toString(),
    "Keeping functions: \n+ rare\n+ common\n+ main\n\nSplitting out functions: \n- pointed\n- exported\n\n",
  );
});

test("what the profile never saw is loaded on its first call, however that is made", () => {
  const folder = app();
  folder.split("app", "--profile=profile", "--export-prefix=%", "-g", "--symbolmap", "--placeholdermap", ...TWO_WAY);
  assert.deepEqual(defined(folder, "deferred.wasm"), ["rare", "pointed", "exported"]);
  assert.equal(folder.read("primary.placeholders").toString(), "table 0\n1:pointed\n3:rare\n4:exported\n");
  assert.equal(folder.read("deferred.wasm.symbols").toString(), "0:log\n1:rare\n2:pointed\n3:exported\n");
  const calls = [[(e) => e.main(1), 7], [(e) => e.__indirect_function_table.get(1)(), 8], [(e) => e.exported(), 3]];
  for (const [call, result] of calls) {
    const { exports, loaded } = loadLazily(folder);
    assert.deepEqual([exports.main(0), loaded], [40, []]);
    assert.deepEqual([call(exports), call(exports), loaded], [result, result, ["deferred"]]);
    assert.equal(exports.__indirect_function_table.get(2), exports.exported);
    assert.equal(exports["%total"].value, 40);
  }
});

test("lists override the profile, and name what cannot move", () => {
  const folder = app({ list: "\uFEFFrare\r\n\r\nmissing\r\n" });
  const moved = (...args) => (folder.split("app", "-g", ...TWO_WAY, ...args), defined(folder, "deferred.wasm"));
  assert.deepEqual(moved("--profile=profile", "--keep-funcs=@list"), ["pointed", "exported"]);
  assert.deepEqual(moved("--keep-funcs=main,rare,pointed", "--split-funcs=rare"), ["rare", "common", "exported"]);
  assert.deepEqual(moved("--split-funcs=common"), ["common"]);

  folder.write("app", `(import "a" "b" (func $import)) (data "") (start $start) (func $start) (func $drop data.drop 0)`);
  const { stderr } = folder.split("app", ...TWO_WAY, "--split-funcs=import,start,drop,missing");
  assert.match(stderr, /import is an import.*\n.*start is the start.*\n.*drop uses a data.*\n.*missing does not exist\n.*not splitting/);
});

test("a manifest gives modules that load one another, however its lines end", () => {
  for (const manifest of [sample("app.manifest"), "\uFEFF\r\none \r\n  rare\r\nexported\r\n \r\n\r\ntwo:\r\npointed"]) {
    const folder = app({ manifest });
    assert.equal(folder.split("app", ...MULTI_WAY).stderr, "");
    const { exports, loaded } = loadLazily(folder);
    assert.deepEqual([exports.__indirect_function_table.get(1)(), loaded], [8, ["two", "one"]]);
  }
});

test("a label may have escapes, be a position, or be several functions'", () => {
  const module = `(func $a (@name "f(int, char)")) (func) (func $b (@name "same")) (func $c (@name "same")) (func $d)`;
  const folder = folderWith({ module, manifest: "part\nf\\28int\\2c\\20char\\29\n1\nsame\n4" });
  assert.equal(folder.split("module", "-g", "--out-prefix=x.", ...MULTI_WAY).stderr, "warning: function 4 does not exist\n");
  assert.deepEqual([...namesOf(folder.read("x.part.wasm"), NAMES.functions)], ["f(int, char)", undefined, "same", "same"]);
});

test("a slot that code may change is not reused", () => {
  const folder = folderWith({
    module: `(table (export "__indirect_function_table") 2 funcref) (elem (i32.const 0) $one $two)
      (func $one (result i32) i32.const 1) (func $two (result i32) i32.const 2)
      (func (export "run") (result i32)
        (table.set (i32.const 0) (table.get (i32.const 1)))
        (i32.add (call $one) (call_indirect (result i32) (i32.const 0))))`,
  });
  folder.split("module", "--split-funcs=one", ...TWO_WAY);
  assert.equal(loadLazily(folder).exports.run(), 3);
});

test("the slots of position-independent code count from its base, and it claims them", () => {
  const text = `(import "env" "__indirect_function_table" (table 1 funcref)) (import "env" "__table_base" (global i32))
    (elem (global.get 0) $one) (func $one (result i32) i32.const 1) (func $two (result i32) i32.const 2)
    (func (export "run") (result i32) (i32.add (call $two) (call $one)))`;
  const module = moduleOf(customSection("dylink.0", [1], sized([0, 0, 1, 0])), optimize(text, "-g").subarray(8));
  const folder = folderWith({ module });
  const args = ["module", "--split-funcs=one,two", ...TWO_WAY];
  assertRefused(folder, () => folder.trySplit(...args), /pass --enable-bulk-memory/);
  folder.split(...args, "--enable-bulk-memory", "--initial-table=7");
  assert.deepEqual([...contentsOf(folder.read("primary"), "dylink.0")], [1, 4, 0, 0, 2, 0]);
  const table = new WebAssembly.Table({ element: "anyfunc", initial: 7 });
  assert.equal(loadLazily(folder, { __indirect_function_table: table, __table_base: 5 }).exports.run(), 3);
});

test("each secondary of position-independent code overwrites only its own slots, with no extended constant", () => {
  const letters = ["a", "b", "c", "d", "e", "f"];
  for (const [type, items] of [["i32", "$a $b $c $d"], ["i64", "$a $b $c $d"], ["i32", ""]]) {
    const module = `(import "env" "__indirect_function_table" (table ${type} 4 funcref)) (import "env" "__table_base" (global ${type}))
      ${items && `(elem (global.get 0) ${items})`} ${letters.map((name, i) => `(func $${name} (result i32) i32.const ${1 << i})`).join(" ")}
      (func (export "run") (result i32) (i32.const 0) ${letters.map((name) => `(i32.add (call $${name}))`).join(" ")})`;
    const folder = folderWith({ module, manifest: "one\na\nd\ne\n\ntwo\nb\nf" });
    folder.split("module", ...MULTI_WAY, "--enable-bulk-memory", "--disable-extended-const");
    const index = type === "i64" ? BigInt : Number;
    const table = new WebAssembly.Table({ element: "anyfunc", address: type, initial: index(20) });
    const { exports, loaded } = loadLazily(folder, { __indirect_function_table: table, __table_base: index(3) });
    assert.deepEqual([exports.run(), exports.run(), loaded], [63, 63, ["one", "two"]]);
  }
});

test("source maps and hints follow their functions", () => {
  const folder = folderWith({
    module: `(func $divide (param i32) (result i32)
        (@metadata.code.branch_hint "\\01") (if (local.get 0) (then (return (i32.const 1))))
        ;;@ divide.c:2:1
        (i32.div_u (i32.const 1) (local.get 0)))
      (func (export "run") (param i32) (result i32)
        ;;@ run.c:5:1
        (call $divide (local.get 0)))`,
  });
  folder.merge("module", "app", "-g", "-o", "app", "-osm", "app.map");
  folder.split("app", "-ism", "app.map", "--split-funcs=divide", "--no-placeholders", "--emit-module-names", ...TWO_WAY);
  const primary = instantiate(folder.read("primary"));
  instantiate(folder.read("deferred.wasm"), { primary });
  const [inner, outer] = trapOffsets(() => primary.run(0));
  assert.equal(locator(folder.read("deferred.wasm.map"))(inner), "divide.c:2:1");
  assert.equal(locator(folder.read("primary.map"))(outer), "run.c:5:1");
  assert.deepEqual(contentsOf(folder.read("deferred.wasm"), "sourceMappingURL"), sized("deferred.wasm.map"));
  assert.deepEqual(nameSubsection(folder.read("deferred.wasm"), 0), sized("deferred.wasm"));
  assert.match(folder.text("deferred.wasm"), /branch_hint "\\01"/);
});

test("--strip-debug leaves no names or addresses, though -g still names the exports", () => {
  const input = Buffer.concat([sample("app.wasm"), customSection(".debug_str", "a"), customSection("sourceMappingURL", sized("app.map"))]);
  const [kept, stripped] = [[], ["--strip-debug"]].map((flags) => {
    const folder = app({ app: input });
    folder.split("app", "-g", ...flags, "--split-funcs=rare", ...TWO_WAY);
    return ["primary", "deferred.wasm"].map((name) => folder.read(name));
  });
  const exportsOf = (bytes) => WebAssembly.Module.exports(new WebAssembly.Module(bytes));
  assert.deepEqual(exportsOf(stripped[0]), exportsOf(kept[0]));
  assert.deepEqual(namesOf(kept[1], NAMES.functions).at(-1), "rare");
  for (const name of ["name", ".debug_str", "sourceMappingURL"]) {
    for (const module of stripped) assert.equal(contentsOf(module, name), undefined, name);
  }
});

test("many modules are written", () => {
  const folder = folderWith({ module: repeat(200, (i) => `(func (export "f${i}"))`), manifest: repeat(200, (i) => `m${i}\n${i}\n`) });
  folder.split("module", "-S", ...MULTI_WAY);
  assert.match(folder.read("m199.wast").toString(), /\(elem .*\(i32.const 199\)/);
});

test("a bad profile, manifest or command line is an error, and nothing is written", () => {
  const foreign = Buffer.from(PROFILE).fill(0, 0, 8);
  const cases = [
    [{ profile: foreign }, ["app", "--profile=profile", ...TWO_WAY], /^profile: error: the profile's hash is not the module's/],
    [{ profile: withTimes(1) }, ["app", "--print-profile=profile"], /^profile: error: .* has 1 functions, and the module has 5/],
    [{ profile: "" }, ["app", "--profile=profile", ...TWO_WAY], /^profile: error: this is no profile: it has 0 bytes/],
    [{ foreign }, ["--merge-profiles", "profile", "foreign", "-o", "primary"], /^foreign: error: .* of another module/],
    [{ short: withTimes() }, ["--merge-profiles", "profile", "short", "-o", "primary"], /^short: error: .* has 0 functions/],
    [{ manifest: "a\nrare\n\na:\n" }, ["app", ...MULTI_WAY], /^manifest:4:1: error: the module 'a' already has a section/],
    [{ manifest: "a\nrare\n\nb\nrare" }, ["app", ...MULTI_WAY], /^manifest:5:1: error: .* 'rare' is already in the module 'a'/],
    [{ manifest: ":\nrare" }, ["app", ...MULTI_WAY], /^manifest:1:1: error: a section must start with the name of a module/],
    [{ manifest: Buffer.from("\uFEFFa\n", "utf16le") }, ["app", ...MULTI_WAY], /^manifest: error: the manifest is in UTF-16/],
    [{}, ["app", ...MULTI_WAY, "--initial-table=3"], /too small: the table needs 5 slots/],
    [{ app: `(import "a" "t" (table 1 funcref)) (import "a" "g" (global i32)) (elem (global.get 0) 0) (func)` }, ["app", "--keep-funcs=", ...TWO_WAY], /no slot .* is sure to be free/],
    [{}, ["app", ...MULTI_WAY, "--mvp-features"], /pass --enable-mutable-globals/],
    [{}, ["app", "--instrument", "--profile-export=main", "-o", "primary"], /cannot add the export main/],
    [{}, ["app", "-o1", "primary"], /--split needs --secondary-output/],
    [{}, ["app", "--instrument", "--profile=profile"], /--profile cannot be used with --instrument/],
    [{}, ["app", "--strip-debug", "-osm", "map", ...TWO_WAY], /leaves nothing for a source map/],
    [{}, ["app", "--jspi", ...TWO_WAY], /'--jspi' is not implemented/],
    [{}, ["app", "--instrument", "--multi-split"], /different modes/],
  ];
  for (const [files, args, pattern] of cases) {
    const folder = app({ primary: "old", ...files });
    assertRefused(folder, () => folder.trySplit(...args), pattern);
  }
});
