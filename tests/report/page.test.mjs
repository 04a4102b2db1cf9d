// The page in Chromium, which must be on the PATH: node tests/report/page.test.mjs
// With CORPUS_NPM set as the corpus says, it opens DuckDB's page too.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { HEADER, append, customSection, emptyFolder, moduleOf, optimize, section } from "../cli/harness.mjs";
import { Browser, DESKTOP, PHONE } from "./browser.mjs";
import { HOSTILE_NAMES, moduleNaming, reportOn } from "./fixtures.mjs";

const CONTENTS = "#contents .body [role=row]";
const FUNCTIONS = "#functions .body [role=row]";

const browser = new Browser();
let tab;

after(() => browser.close());
afterEach(async () => {
  const errors = tab?.errors ?? [];
  await tab?.send("Page.close");
  tab = undefined;
  assert.deepEqual(errors, []);
});

// Lists in `painted` what the map last wrote. This runs in the page.
function watchMap() {
  const { fillText, scale } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    scale(...args) {
      window.painted = [];
      scale.apply(this, args);
    },
    fillText(...args) {
      window.painted.push(args[0]);
      fillText.apply(this, args);
    },
  });
}

async function open(module, { screen = DESKTOP, args = ["-O1"] } = {}) {
  const path = join(emptyFolder(), "page.html");
  writeFileSync(path, reportOn(module, "html", ...args).text, "latin1");
  tab = await browser.openTab(screen);
  await tab.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${watchMap})()` });
  await tab.visit(pathToFileURL(path).href);
}

const text = async (selector) => (await tab.texts(selector)).join("|");
const column = (rows, number = 1) => tab.texts(`${rows} > :nth-child(${number})`);
const trail = () => text("#trail button");
const functionCount = () => text("#functions [role=columnheader]:first-child");
const focusedRow = () => text("[role=row]:focus > :first-child");
const filterText = () => tab.evaluate(() => document.getElementById("filter").value);

async function zoom(...labels) {
  for (const label of labels) await tab.click(CONTENTS, label);
}

// `app::run` grows by taking in `lib::once`, and `lib::dead` goes.
const calls = (count) => "(call $log (i32.const 7))".repeat(count);
const INLINING = optimize(`(module
  (import "host" "log" (func $log (param i32)))
  (func $app::run (export "run") (call $lib::once))
  (func $lib::once ${calls(100)})
  (func $lib::dead ${calls(50)}))`, "-g");

const SHAPES = moduleNaming([
  "_ZN3app5Shape4drawEv", "orig$_ZN3app5Shape4seekEx", "app::Shape::area() const", "app::main()", "lib::draw()",
]);

test("savings on the map are those of the tables, less what grew", async () => {
  await open(INLINING, { args: ["-O2"] });
  await tab.click("fieldset span", "Saved");
  const sizeOnMap = async (label) => {
    const painted = await tab.evaluate(() => window.painted);
    return painted[painted.indexOf(label) + 1];
  };
  const saved = await sizeOnMap("code");
  await zoom("code");
  assert.ok((await text("#summary")).includes(` ${saved} `));
  const [labels, changes] = [await column(CONTENTS), await column(CONTENTS, 4)];
  for (const label of ["app", "lib"]) assert.equal(await sizeOnMap(label), changes[labels.indexOf(label)]);
  assert.match(await sizeOnMap("app"), /^\+/);
  const bytes = (change) => parseInt(change.replace("\u2212", "-"));
  assert.equal(changes.reduce((sum, change) => sum + bytes(change), 0), bytes(saved));
});

test("counts tell the functions that remain from those that there were", async () => {
  await open(INLINING, { args: ["-O2"] });
  assert.equal(await functionCount(), "3 \u2192 1 function");
  await zoom("code");
  await tab.hover(CONTENTS, "lib");
  assert.equal(await text("#tip small"), "2 \u2192 0 functions");
});

test("Back zooms out, and the filter and the place outlast each other", async () => {
  await open(SHAPES);
  await zoom("code", "app", "Shape");
  await tab.type("#filter", "nothing");
  await tab.type("#filter", "draw");
  assert.deepEqual([await trail(), await functionCount()], ["module|code|app|Shape", "1 function"]);
  await tab.travel(-1);
  await tab.travel(-1);
  const view = async () => [await trail(), await filterText(), await functionCount(), await text(":checked + span")];
  await tab.click("fieldset span", "Before");
  const expected = ["module|code", "draw", "2 functions", "Before|Group"];
  assert.deepEqual(await view(), expected);
  await tab.travel(1);
  assert.equal(await trail(), "module|code|app");
  await tab.travel(-1);
  await tab.reload();
  assert.deepEqual(await view(), expected);
  await tab.visit("about:blank");
  await tab.travel(-1, "Page.frameNavigated");
  await tab.evaluate(() => document.readyState === "complete" || new Promise((done) => addEventListener("load", done)));
  assert.deepEqual(await view(), expected);
});

test("the filter matches what the map shows, and labels its total", async () => {
  await open(SHAPES);
  const counts = { "app::": 4, " APP::shape ": 3, "app \u203a Shape": 3, "app.Shape": 3, _ZN3app: 2, "(": 5, code: 0, "[": 0 };
  for (const [filter, count] of Object.entries(counts)) {
    await tab.type("#filter", filter);
    assert.equal((await column(FUNCTIONS)).length, count, filter);
  }
  await tab.type("#filter", "draw ");
  assert.match(await text("#summary"), /^2 names matching \u201cdraw\u201d in module: 12 B \u2192 10 B/);
  await zoom("code", "lib");
  await tab.click("#summary button", "1 more elsewhere");
  assert.equal(await trail(), "module");
});

test("groups have all their members", async () => {
  const groups = {
    app: ["_ZN3app4drawEv", "orig$_ZN3app4seekEx", "_ZTv0_n12_N3app4FileD1Ev"],
    Order: ["Order", "new Order (constructor body)", "Order.toJson"],
    "(dynamic dispatchers)": ["Dynamic dispatcher for MethodCallShape(+ pos:1)"],
    core: ["core::mem::drop", "<str>::trim", "_RNvMNtNtCs3O6bguQwcd4_4core4char7methodsc16escape_debug_ext"],
  };
  await open(moduleNaming(Object.values(groups).flat()));
  await zoom("code");
  assert.deepEqual((await column(CONTENTS)).sort(), [...Object.keys(groups), "(section header)"].sort());
  for (const [label, members] of Object.entries(groups)) {
    await zoom(label);
    assert.equal((await column(FUNCTIONS)).length, members.length, label);
    await tab.press("Escape");
  }
});

test("at 390 px, names differ in the part that is seen", async () => {
  const long = "a_name_that_goes_on_for_longer_than_any_phone_is_wide";
  const names = ["Apple", "Berry"].flatMap((kind) => [
    `void std::__2::vector<app::model::${long}::${kind}>::push_back(int)`,
    `app::${long}<${kind}>(int)`,
    `${long}_${kind}::run()`,
  ]);
  await open(moduleNaming(names), { screen: PHONE });
  await tab.touch(CONTENTS, "code");
  const seenOf = (rows) => tab.evaluate((rows) => [...document.querySelectorAll(rows)].map((row) =>
    [...row.children].slice(0, 2).map((cell) => {
      const { left, right } = cell.getBoundingClientRect();
      const node = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
      return [...(node?.data ?? "")].filter((_, i) => {
        const range = new Range();
        range.setStart(node, i);
        range.setEnd(node, i + 1);
        const box = range.getBoundingClientRect();
        return box.left >= left && box.right <= right;
      }).join("");
    }).join(" ")), rows);
  for (const [rows, count] of [[FUNCTIONS, 3], [CONTENTS, 1]]) {
    const seen = await seenOf(rows);
    for (const kind of ["Apple", "Berry"]) assert.equal(seen.filter((row) => row.includes(kind)).length, count, seen.join("\n"));
  }
  assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

test("a touch shows a tip, and the next takes it away", async () => {
  await open(SHAPES, { screen: PHONE });
  await tab.touch(CONTENTS, "code");
  assert.equal(await text("#tip"), "");
  for (const dismiss of [() => tab.touch("#functions .head"), () => tab.touch(FUNCTIONS, "main", 60)]) {
    await tab.touch(FUNCTIONS, "area");
    assert.equal(await text("#tip b"), "app::Shape::area() const");
    await dismiss();
    assert.equal(await text("#tip"), "");
  }
});

for (const screen of [DESKTOP, PHONE]) {
  test(`the keyboard reaches every row, at ${screen.width} px`, async () => {
    await open(moduleNaming(Array.from({ length: 120 }, (_, i) => `app::f${i}`), (i) => 400 - i), { screen });
    const tabToRow = async () => {
      let presses = 0;
      do await tab.press("Tab");
      while (!(await focusedRow()) && ++presses < 12);
    };
    await tabToRow();
    assert.equal(await focusedRow(), "export");
    await tab.press("ArrowDown", "Enter", "Enter");
    assert.deepEqual([await trail(), await focusedRow()], ["module|code|app", "f0"]);
    await tab.press("Escape", "Escape");
    assert.deepEqual([await trail(), await focusedRow()], ["module", "code"]);
    await tabToRow();
    await tab.press("End", "ArrowDown", "ArrowUp");
    assert.deepEqual([await focusedRow(), await text("#tip b")], ["f118", "app::f118"]);
    assert.ok(await tab.evaluate(() => {
      const { x, y } = document.activeElement.getBoundingClientRect();
      return document.activeElement.contains(document.elementFromPoint(x + 5, y + 5));
    }));
    await tab.press("Home", "ArrowUp");
    assert.equal(await focusedRow(), "f0");
  });
}

test("a module without names says why, and how to keep them", async () => {
  await open(optimize(INLINING));
  assert.match(await text("#unnamed summary"), /^No name for 2 of 3 functions\. The input has no name section/);
  await tab.click("#unnamed summary");
  assert.match(await text("#unnamed dd"), /--profiling-funcs/);
});

test("a module with names has no such note", async () => {
  await open(INLINING);
  assert.equal(await text("#unnamed"), "");
});

test("50,000 functions can be zoomed, sorted, scrolled and filtered", async () => {
  const names = Array.from({ length: 50000 }, (_, i) => `space${i % 7}::Type${i % 100}::method${i}(int)`);
  await open(moduleNaming(names, (i) => (i === 123 ? 5000 : 1 + (i % 50))), { args: ["-O1", "-g"] });
  assert.equal((await tab.texts("#totals dd")).at(-1), "50,000 \u2192 50,000");
  await tab.click("fieldset span", "Saved");
  await tab.click("canvas"); // The heading of the code.
  assert.deepEqual([await trail(), (await column(FUNCTIONS))[0]], ["module|code", "method123(int)"]);
  await zoom("space4");
  await tab.hover("canvas");
  assert.equal(await text("#tip b"), "code \u203a space4 \u203a Type23");
  await tab.press("Escape");
  await tab.click("#functions button", "Index");
  await tab.evaluate(() => document.querySelector("#functions .body").scrollTo(0, 1e9));
  await tab.drawn();
  const rows = await column(FUNCTIONS);
  assert.deepEqual([rows.at(-1), rows.length < 100], ["method49999(int)", true]);
  await tab.type("#filter", "METHOD4999(");
  assert.deepEqual(await column(FUNCTIONS), ["method4999(int)"]);
});

test("hostile names are shown as text", async () => {
  await open(append(moduleNaming(HOSTILE_NAMES), customSection(HOSTILE_NAMES[0])));
  await tab.click("#functions button", "Index");
  const names = [];
  await tab.click(FUNCTIONS);
  while (names.length < HOSTILE_NAMES.length) {
    names.push(await text("#tip b"));
    await tab.press("ArrowDown");
  }
  for (const i of [0, 1, 2, 5, 6, 7]) assert.equal(names[i], HOSTILE_NAMES[i]);
  assert.equal(names[4], "\\u{2028}\\u{202e}right to left \u{1F600}");
  await zoom("custom sections");
  assert.ok((await column(CONTENTS)).includes(HOSTILE_NAMES[0]));
  assert.deepEqual(await tab.evaluate(() => [document.title, document.images.length]), ["module: wasm-opt-c report", 0]);
});

for (const [kind, module, label] of [
  ["an empty module", HEADER, "(header)"],
  ["a text file", Buffer.from("(module) ;; Nothing yet."), "(header and text format)"],
  ["a component", Buffer.concat([Buffer.from("\0asm\x0d\0\x01\0", "latin1"), section(1, moduleOf())]), "(component's own sections)"],
]) {
  test(`what is outside the sections of ${kind} is called what it is`, async () => {
    await open(module);
    assert.deepEqual(await column(CONTENTS), [label]);
  });
}

// The time is the processor's, in all threads of the page's process, as other work may stretch the clock's.
test("DuckDB's page opens within 2 s", { skip: !process.env.CORPUS_NPM }, async (context) => {
  const module = readFileSync(join(process.env.CORPUS_NPM, "node_modules/@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"));
  await open(module, { args: ["-all"] });
  await tab.send("Performance.enable");
  const { metrics } = await tab.send("Performance.getMetrics");
  const seconds = metrics.find(({ name }) => name === "ProcessTime").value;
  context.diagnostic(`${seconds} s`);
  assert.ok(seconds > 0 && seconds < 2);
  await zoom("code", "duckdb");
  const members = await functionCount();
  await tab.type("#filter", "duckdb::");
  assert.equal(await functionCount(), members);
  await tab.click("#trail button", "code");
  await tab.type("#filter", "orig$_ZN6duckdb");
  assert.deepEqual(await column(CONTENTS), ["duckdb"]);
});
